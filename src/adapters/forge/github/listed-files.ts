import { z } from "zod";
import type { Diff, FileChange } from "../../../domain/diff.ts";
import { ServiceError } from "../../../domain/errors.ts";
import { isMedia } from "../../../domain/file-kinds.ts";
import { parseHunks } from "../diff/hunks.ts";
import { withinDiffLimits } from "../diff/patch-file.ts";
import type { Sides } from "../diff/restore-lines.ts";
import { kindOfMode, type TreeEntry } from "../sources/tree-entry.ts";
import type { Client } from "./client.ts";
import type { CommitTree } from "./commit-tree.ts";

const ListedFile = z.object({
  filename: z.string(),
  previous_filename: z.string().optional(),
  status: z.string(),
  sha: z.string().nullable(),
  patch: z.string().optional(),
});
type ListedFile = z.infer<typeof ListedFile>;

const STATUSES = new Map<string, FileChange["status"]>([
  ["added", "added"],
  ["removed", "deleted"],
  ["renamed", "renamed"],
  ["copied", "copied"],
]);

/**
 * A change too large for one diff. The list names no commit and has no modes,
 * so each file in it is looked up in the trees on both sides.
 */
export async function readListedFiles(
  client: Client,
  number: number,
  count: number,
  sides: Sides<CommitTree>,
): Promise<Diff> {
  const route = "/repos/{owner}/{repo}/pulls/{pull_number}/files";
  const listed = await client.list(route, { pull_number: number }, withinLimits(`${client.slug}#${number}`));
  const base = await sides.before();
  const [oldFiles, newFiles] = [await base.everyFile(), await sides.after.everyFile()];

  const files: FileChange[] = [];
  for (const file of listed) {
    const after = file.status === "removed" ? undefined : await sides.after.entry(file.filename);
    if (file.status !== "removed" && (!after || (file.sha && file.sha !== after.sha))) {
      throw new ServiceError({
        message: `The files that GitHub lists for ${client.slug}#${number} are not those of ${sides.after.commit}.`,
        transient: true,
      });
    }
    const before =
      file.status === "added" ? undefined : await base.entry(file.previous_filename ?? file.filename);
    files.push(fileOf(file, before, after));
  }
  const unlisted = oldFiles && newFiles ? countUnlisted(files, oldFiles, newFiles) : count - files.length;
  if (unlisted <= 0) return { files };
  return { files, truncated: `GitHub listed ${files.length} files and left out ${unlisted} more` };
}

function withinLimits(place: string) {
  const count = withinDiffLimits(place);
  return ListedFile.transform((file) => {
    count(file.patch ?? "");
    return file;
  });
}

function countUnlisted(
  files: FileChange[],
  before: Map<string, TreeEntry>,
  after: Map<string, TreeEntry>,
): number {
  const listed = new Set(files.flatMap(({ path, oldPath }) => [path, oldPath]));
  const differs = (path: string) =>
    before.get(path)?.sha !== after.get(path)?.sha || before.get(path)?.mode !== after.get(path)?.mode;
  const paths = new Set([...before.keys(), ...after.keys()]);
  return [...paths].filter((path) => differs(path) && !listed.has(path)).length;
}

function fileOf(listed: ListedFile, before: TreeEntry | undefined, after: TreeEntry | undefined): FileChange {
  const file: FileChange = {
    path: listed.filename,
    ...(listed.previous_filename && { oldPath: listed.previous_filename }),
    status: STATUSES.get(listed.status) ?? "modified",
    kind: kindOfMode((after ?? before)?.mode),
    ...(before && { oldMode: before.mode, oldBlob: before.sha }),
    ...(after && { newMode: after.mode, newBlob: after.sha }),
    hunks: listed.patch ? parseHunks(listed.patch, listed.filename) : [],
  };
  const isEmpty = file.kind === "text" && (before ?? after) && !before?.size && !after?.size;
  if (listed.patch || isEmpty || (before && before.sha === after?.sha)) return file;
  // The list looks the same for a binary file and for text that is too long.
  return isMedia(file.path)
    ? { ...file, kind: "binary" }
    : { ...file, withheld: "GitHub left out its lines" };
}
