import { z } from "zod";
import type { Change } from "../../../domain/change.ts";
import type { Diff, FileChange, Hunk } from "../../../domain/diff.ts";
import { UsageError } from "../../../domain/errors.ts";
import type { PullRequest } from "../../../domain/pull.ts";
import { groupBy } from "../../../text/group-by.ts";
import { parseHunks } from "../diff/hunks.ts";
import { withinDiffLimits } from "../diff/patch-file.ts";
import { LARGEST_RESTORED, restoreLines, type Side } from "../diff/restore-lines.ts";
import { asUnread, DiffTooLarge } from "../diff/too-large.ts";
import { movedWhileRead } from "../refusals.ts";
import type { Difference } from "../sources/folders.ts";
import { kindOfMode } from "../sources/tree-entry.ts";
import type { Client } from "./client.ts";
import { readVersions } from "./log.ts";
import { mergeBaseOf } from "./merge-base.ts";
import { readRequest, requestPath } from "./merge-request.ts";
import { Objects } from "./objects.ts";
import { Text } from "./schemas.ts";

/** The most that GitLab can be set to list. */
const MOST_FILES = 3_000;
const LEFT_OUT = "GitLab left out its lines";

const ListedFile = z.object({
  old_path: z.string(),
  new_path: z.string(),
  renamed_file: z.boolean(),
  diff: Text,
  collapsed: z.boolean().nullish(),
  too_large: z.boolean().nullish(),
});
type ListedFile = z.infer<typeof ListedFile>;

/**
 * GitLab collapses, empties and omits files past its limits, and does not always say so. So the two commits'
 * trees say what has changed, and its diff only supplies lines. What that lacks is fetched, or stays unread.
 */
export async function readChange(client: Client, pull: PullRequest): Promise<Change> {
  const [version] = await readVersions(client, pull.number, 1);
  const { sha, target_branch, diff_refs } = await readRequest(client, pull.number);
  if (!sha || sha !== pull.head || target_branch !== pull.base)
    throw movedWhileRead(client.slug, pull.number, "!");
  // Once it has ended, the target may hold its commits.
  const recorded = diff_refs?.head_sha === sha ? diff_refs.base_sha : "";
  const base = (pull.state !== "open" && recorded) || (await mergeBaseOf(client, pull.baseCommit, sha));
  const objects = new Objects(client);
  const about = {
    title: pull.title,
    description: pull.body,
    target: pull.base,
    readAfter: objects.readerAt(sha),
  };
  if (!base) {
    const diff = { files: [], truncated: "it shares no history with its target" };
    return { ...about, diff, readBefore: async () => undefined };
  }

  const listing = base === recorded ? listFiles(client, pull.number) : compare(client, base, sha);
  const diff = await listing.then((listed) => completed(objects, base, sha, listed)).catch(asUnread);
  // The list of a merge request names no commit, and a push can come and go while it is read.
  const [latest] = await readVersions(client, pull.number, 1);
  if (latest?.id !== version?.id) throw movedWhileRead(client.slug, pull.number, "!");
  return { ...about, diff, readBefore: objects.readerAt(base) };
}

/** Only the lines that GitLab shows, since a comment can go nowhere else. */
export async function readListedDiff(client: Client, number: number): Promise<FileChange[]> {
  const listed = await listFiles(client, number).catch((error: unknown) => {
    if (error instanceof DiffTooLarge) return [];
    throw error;
  });
  return listed.map((file) => ({
    path: file.new_path,
    oldPath: file.old_path,
    status: "modified",
    kind: "text",
    hunks: hunksOf(file) ?? [],
  }));
}

function listFiles(client: Client, number: number): Promise<ListedFile[]> {
  const count = withinDiffLimits(`${client.slug}!${number}`);
  const counted = ListedFile.transform((file) => {
    count(file.diff);
    return file;
  });
  return client.list(`${requestPath(number)}/diffs`, counted);
}

/** For when the merge request's own diff starts from a commit that is no longer where the head leaves the target. */
async function compare(client: Client, from: string, to: string): Promise<ListedFile[]> {
  const path = `repository/compare?from=${from}&to=${to}&straight=true`;
  const { diffs } = await client.get(path, z.object({ diffs: z.array(ListedFile) }));
  const count = withinDiffLimits(client.slug);
  for (const { diff } of diffs) count(diff);
  return diffs;
}

async function completed(objects: Objects, base: string, head: string, listed: ListedFile[]): Promise<Diff> {
  const differences = new Map<string, Difference>();
  for await (const [path, difference] of objects.eachDifference(base, head)) {
    if (differences.set(path, difference).size > MOST_FILES)
      return { files: [], truncated: `it changes more than ${MOST_FILES.toLocaleString("en")} files` };
  }
  if (!agree(differences, listed)) return { files: [], truncated: "GitLab garbles the names of its files" };
  const sideAt = (commit: string): Side => ({
    entry: (path) => objects.regularFile(commit, path),
    content: (entry) => objects.content(entry, LARGEST_RESTORED),
  });
  const sides = { before: async () => sideAt(base), after: sideAt(head) };
  return { files: await restoreLines(filesOf(differences, listed), sides) };
}

/** GitLab drops the bytes of a name that are not UTF-8, so in a tree one file can pass for another and hide it. */
function agree(differences: Map<string, Difference>, listed: ListedFile[]): boolean {
  return [...groupBy(listed, ({ new_path }) => new_path)].every(([path, { length }]) => {
    const { before, after } = differences.get(path) ?? {};
    const changesType = before && after && kindOfMode(before.mode) !== kindOfMode(after.mode);
    return differences.has(path) && length <= (changesType ? 2 : 1);
  });
}

function filesOf(differences: Map<string, Difference>, listed: ListedFile[]): FileChange[] {
  // A file that changes its type is listed twice, and neither half is its diff.
  const byPath = new Map<string, ListedFile | undefined>();
  for (const file of listed) byPath.set(file.new_path, byPath.has(file.new_path) ? undefined : file);
  const isMove = ({ renamed_file, old_path, new_path }: ListedFile) =>
    renamed_file &&
    differences.get(old_path)?.before &&
    !differences.get(old_path)?.after &&
    differences.has(new_path) &&
    !differences.get(new_path)?.before;
  const movedAway = new Set(
    [...byPath.values()].flatMap((file) => (file && isMove(file) ? file.old_path : [])),
  );

  const paths = [...differences].filter(([path]) => !movedAway.has(path));
  return paths
    .sort(([one], [other]) => (one < other ? -1 : 1))
    .map(([path, { before, after }]) => {
      const file = byPath.get(path);
      if (!file || !isMove(file))
        return fileOf(path, { before, after }, file?.renamed_file ? undefined : file);
      const moved = fileOf(path, { before: differences.get(file.old_path)?.before, after }, file);
      return { ...moved, status: "renamed", oldPath: file.old_path };
    });
}

function fileOf(path: string, { before, after }: Difference, listed: ListedFile | undefined): FileChange {
  const file: FileChange = {
    path,
    status: before && after ? "modified" : after ? "added" : "deleted",
    kind: kindOfMode((after ?? before)?.mode),
    ...(before && { oldMode: before.mode, oldBlob: before.sha }),
    ...(after && { newMode: after.mode, newBlob: after.sha }),
    hunks: [],
  };
  if (before?.sha === after?.sha) return file;
  if (listed?.diff.startsWith("Binary files ")) return { ...file, kind: "binary" };
  const hunks = listed && hunksOf(listed);
  return hunks ? { ...file, hunks } : { ...file, withheld: LEFT_OUT };
}

function hunksOf({ diff, collapsed, too_large, new_path }: ListedFile): Hunk[] | undefined {
  if (collapsed || too_large || !diff.startsWith("@@")) return undefined;
  try {
    return parseHunks(diff, new_path);
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}
