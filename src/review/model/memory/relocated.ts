import type { Change } from "../../../domain/change.ts";
import { addedLines, type FileChange } from "../../../domain/diff.ts";
import type { Finding } from "../../../domain/finding.ts";
import type { ModelReview } from "../../../domain/review.ts";
import { visibleCode } from "../../../text/prompt-text.ts";
import { filePatchId } from "../../patch-id.ts";
import type { Codebase } from "../evidence/codebase.ts";
import { type FileCode, fileCode, squashed } from "../evidence/file-code.ts";
import { best, distance, locate, MAX_QUOTE, placesOf, textAt } from "../evidence/locate.ts";
import { fieldsAt, isReplaceable } from "../evidence/placing.ts";
import type { PlannedFile } from "../reading/plan.ts";
import { idAt } from "./identity.ts";

/** The review with its findings where their code stands in a rebased diff. No model is asked. */
export function relocated(review: ModelReview, { diff }: Pick<Change, "diff">): ModelReview {
  if (!review.opinion) return review;
  const files = new Map(diff.files.map((file) => [file.path, file]));
  const findings = review.opinion.findings.map((finding) => {
    const file = files.get(finding.path);
    if (!file) return unanchored(finding);
    const code = unmaskedCode(file);
    return moved(finding, code) ?? movedAroundMasks(finding, code);
  });
  return { ...review, opinion: { ...review.opinion, findings } };
}

/** The finding at the place where its quoted lines now stand. Undefined if they do not. */
export function moved(finding: Finding, code: FileCode): Finding | undefined {
  const { quote = "", line, id, suggestion } = finding;
  // The cut can fall one short, to keep a character whole.
  const isCut = quote.length >= MAX_QUOTE - 1;
  const places = [...placesOf(code, quote)].filter(({ isWhole }) => isWhole || isCut);
  const place = best(places, (found) => [Number(idAt(finding, found) !== id), distance(found, line)]);
  if (!place) return undefined;
  const stillFits = suggestion !== undefined && textAt(place) === quote && isReplaceable(code, place);
  return { ...unanchored(finding), ...fieldsAt(code, place), quote, ...(stillFits && { suggestion }) };
}

export function unanchored({ anchor: _anchor, suggestion: _suggestion, ...finding }: Finding): Finding {
  return finding;
}

/** Only line numbers are taken from it, so no secret in it can reach a finding. */
function unmaskedCode(original: FileChange): FileCode {
  const hunks = original.hunks.map((hunk) => ({
    ...hunk,
    lines: hunk.lines.map((line) => ({ ...line, text: visibleCode(line.text) })),
  }));
  return fileCode({ path: original.path, original, hunks });
}

/** A quote with a mask in it is found by what comes before the mask. */
function movedAroundMasks(finding: Finding, code: FileCode): Finding {
  const [start = "", ...rest] = finding.quote?.split("[masked]") ?? [];
  const place = rest.length > 0 ? locate(code, start, finding.line) : undefined;
  return { ...unanchored(finding), line: place?.first.number ?? finding.line };
}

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
