import { structuredPatch } from "diff";
import picomatch from "picomatch";
import { type Commit, type File, isSame, mergeBase } from "./git.ts";

export type Difference = { path: string; oldPath: string; before?: File; after?: File; binary: boolean };

/** What `head` changes since it left `base`. Only unchanged files are seen as renamed. */
export function differences(base: Commit, head: Commit): Difference[] {
  const [old, now] = [mergeBase(base, head).files, head.files];
  const markedBinary = attributeIn(head, ["binary", "-diff"]);
  const gone = new Map([...old].filter(([path]) => !now.has(path)));
  const sourceOf = (file: File) => [...gone].find(([, was]) => isSame(was, file))?.[0];
  const pairs: Omit<Difference, "binary">[] = [];
  for (const [path, after] of now) {
    if (isSame(old.get(path), after)) continue;
    const oldPath = old.has(path) ? path : (sourceOf(after) ?? path);
    gone.delete(oldPath);
    pairs.push({ path, oldPath, before: old.get(oldPath), after });
  }
  for (const [path, before] of gone) pairs.push({ path, oldPath: path, before });
  return pairs
    .map((pair) => ({
      ...pair,
      binary: markedBinary(pair.path) || hasZero(pair.before) || hasZero(pair.after),
    }))
    .sort((one, other) => (one.path < other.path ? -1 : 1));
}

const hasZero = (file?: File) => file?.bytes.subarray(0, 8000).includes(0) ?? false;

/** Whether a path has any of these attributes. */
export function attributeIn(commit: Commit, attributes: string[]): (path: string) => boolean {
  const globs = String(commit.files.get(".gitattributes")?.bytes ?? "")
    .split("\n")
    .map((line) => line.trim().split(/\s+/))
    .filter((words) => attributes.some((attribute) => words.includes(attribute)))
    .map(([glob = ""]) => (glob.includes("/") ? glob : `**/${glob}`));
  return picomatch(globs, { dot: true });
}

/** The hunks alone, with no final line end, as in a file list's `patch`. */
export function patchOf({ before, after, binary }: Difference): string {
  if (binary) return "";
  const texts = [String(before?.bytes ?? ""), String(after?.bytes ?? "")] as const;
  const range = (start: number, count: number) =>
    count === 1 ? `${start}` : `${count === 0 ? start - 1 : start},${count}`;
  return structuredPatch("", "", ...texts, "", "", { context: 3 })
    .hunks.flatMap((hunk) => [
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
      hunk.lines.join("\n"),
    ])
    .join("\n");
}

export function gitDiff(difference: Difference): string {
  const { path, oldPath, before, after, binary } = difference;
  const lines = [`diff --git ${quoted(`a/${oldPath}`)} ${quoted(`b/${path}`)}`];
  if (!before) lines.push(`new file mode ${after?.mode}`);
  else if (!after) lines.push(`deleted file mode ${before.mode}`);
  else if (before.mode !== after.mode) lines.push(`old mode ${before.mode}`, `new mode ${after.mode}`);
  if (oldPath !== path) {
    lines.push("similarity index 100%", `rename from ${quoted(oldPath)}`, `rename to ${quoted(path)}`);
  }
  if (before?.sha !== after?.sha) {
    const short = (file?: File) => file?.sha.slice(0, 7) ?? "0000000";
    const [from, to] = [
      before ? quoted(`a/${oldPath}`) : "/dev/null",
      after ? quoted(`b/${path}`) : "/dev/null",
    ];
    const patch = patchOf(difference);
    lines.push(
      `index ${short(before)}..${short(after)}${before?.mode === after?.mode ? ` ${after?.mode}` : ""}`,
    );
    if (binary) lines.push(`Binary files ${from} and ${to} differ`);
    else if (patch) lines.push(`--- ${tabbed(from)}`, `+++ ${tabbed(to)}`, patch);
  }
  return `${lines.join("\n")}\n`;
}

const tabbed = (name: string) => (name.includes(" ") ? `${name}\t` : name);

function quoted(name: string): string {
  const escaped = name.replace(/["\\]|[^ -~]/gu, (character) =>
    [...Buffer.from(character)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join(""),
  );
  return escaped === name ? name : `"${escaped}"`;
}
