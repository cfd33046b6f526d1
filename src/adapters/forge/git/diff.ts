import type { ReadFile } from "../../../domain/change.ts";
import { type FileChange, pathsOf } from "../../../domain/diff.ts";
import { parseDiff } from "../diff/parse.ts";
import { diffTooLarge, MAX_DIFF_BYTES } from "../diff/patch-file.ts";
import { hasZeroByte } from "../sources/limits.ts";
import type { Git } from "./git.ts";

/** Plumbing ignores most `diff.*` settings, and these flags settle the rest. */
const FLAGS = [
  "--patch",
  "--unified=3",
  "--find-renames",
  "-l1000",
  "--full-index",
  "--no-ext-diff",
  "--no-textconv",
  "--submodule=short",
  "--ignore-submodules=dirty",
];
const FILES_PER_COMMAND = 100;

/** `command` is the plumbing command, with what it compares. `readAfter` need only give a file's start. */
type Comparison = { command: [string, ...string[]]; readBefore: ReadFile; readAfter: ReadFile };

/** Attributes, which the change itself may set, can call any file binary. Only its content counts here. */
export async function changedFiles(git: Git, comparison: Comparison): Promise<FileChange[]> {
  const [command, ...sides] = comparison.command;
  let room = MAX_DIFF_BYTES;
  const diff = async (...args: string[]) => {
    const bytes = await git.bytes([command, ...FLAGS, ...args], {
      maxBytes: room,
      tooLarge: diffTooLarge(git.folder),
    });
    room -= bytes.length;
    return parseDiff(bytes.toString(), "git diff").files;
  };
  const files = await diff(...sides, "--");
  const hidden: FileChange[] = [];
  for (const file of files) {
    if (file.kind === "binary" && !(await holdsZeroByte(comparison, file))) hidden.push(file);
  }
  const revealed = new Map<FileChange, FileChange>();
  for (let start = 0; start < hidden.length; start += FILES_PER_COMMAND) {
    const batch = hidden.slice(start, start + FILES_PER_COMMAND);
    const paths = batch.flatMap(pathsOf).map((path) => `:(literal)${path}`);
    const asText = await diff("--text", ...sides, "--", ...paths);
    for (const file of batch) {
      const found = asText.find(({ path }) => path === file.path);
      revealed.set(file, found ?? { ...file, withheld: "git gave no lines for it" });
    }
  }
  return files.map((file) => revealed.get(file) ?? file);
}

async function holdsZeroByte({ readBefore, readAfter }: Comparison, { path, status }: FileChange) {
  const bytes = await (status === "deleted" ? readBefore(path) : readAfter(path));
  return bytes !== undefined && hasZeroByte(bytes);
}
