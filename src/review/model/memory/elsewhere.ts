import { addedLines, type FileChange } from "../../../domain/diff.ts";
import type { Finding } from "../../../domain/finding.ts";
import { visibleCode } from "../../../text/prompt-text.ts";
import { filePatchId } from "../../patch-id.ts";
import type { Codebase } from "../evidence/codebase.ts";
import { squashed } from "../evidence/file-code.ts";
import type { PlannedFile } from "../reading/plan.ts";
import { moved } from "./relocated.ts";

/** The finding in each other file that its code may have gone to. A file renamed from its own comes alone. */
export async function elsewhere(
  finding: Finding,
  files: PlannedFile[],
  codebase: Codebase,
): Promise<Finding[]> {
  const { path, quote } = finding;
  const heir = files.find(({ file }) => file.status === "renamed" && file.oldPath === path);
  if (quote === undefined) return heir ? [{ ...finding, path: heir.shown.path }] : [];

  const movedTo = async ({ shown }: PlannedFile) => {
    const code = await codebase.file(shown.path);
    return code && moved(finding, code);
  };
  const inherited = heir && (await movedTo(heir));
  if (inherited) return [inherited];

  const found: Finding[] = [];
  for (const planned of files.filter(({ shown, file }) => shown.path !== path && mayAdd(file, quote))) {
    const there = await movedTo(planned);
    if (there) found.push(there);
  }
  return found;
}

/** From the diff alone, so that not every file has to be fetched. */
function mayAdd(file: FileChange, quote: string): boolean {
  const added = squashed(
    addedLines(file)
      .map(({ text }) => visibleCode(text))
      .join(""),
  );
  return added !== "" && quote.split("[masked]").every((piece) => added.includes(squashed(piece)));
}

/** Whether a file holds the very change that was read under another path. A diff shows no rename of an added file. */
export function isRenameOf(read: { path: string; patch: string }, file: FileChange): boolean {
  const { oldPath, ...unmoved } = file;
  const { path, patch } = read;
  const before: FileChange[] = [{ ...file, path }];
  if (oldPath === path) before.push({ ...unmoved, path, status: "modified" });
  if (file.status === "modified") before.push({ ...file, path, oldPath: file.path, status: "renamed" });
  return before.some((version) => filePatchId(version) === patch);
}
