import { type Diff, type FileChange, pathsOf } from "../../domain/diff.ts";
import { parseDiff } from "../diff/parse.ts";
import { diffTooLarge, MAX_DIFF_BYTES } from "../diff/patch-file.ts";
import type { Tree } from "../port.ts";
import type { Git } from "./git.ts";
import { withScratchIndex } from "./scratch-index.ts";
import { readWorkingFile } from "./working-files.ts";

/** Plumbing ignores most `diff.*` settings, and these flags settle the rest. */
const DIFF = [
  "diff-index",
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
/** Git calls a file binary if it finds a zero byte this near the start. */
const SNIFFED_BYTES = 8000;
const FILES_PER_COMMAND = 100;

/** From a commit to the working tree, with the files that are neither tracked nor ignored. */
export function workingDiff(git: Git, before: Tree): Promise<Diff> {
  return withScratchIndex(git, async (scratch) => {
    const nested = await addUntracked(scratch);
    const files = await revealText(scratch, before, await diffFiles(scratch, [before.commit, "--"]));
    return { files: [...files, ...nested] };
  });
}

async function diffFiles(git: Git, args: string[]): Promise<FileChange[]> {
  const limit = { maxBytes: MAX_DIFF_BYTES, tooLarge: diffTooLarge(git.folder) };
  return parseDiff((await git.bytes([...DIFF, ...args], limit)).toString(), "git diff").files;
}

/** Gives back the repositories within this one, which git refuses to add until they have a commit. */
async function addUntracked(scratch: Git): Promise<FileChange[]> {
  const untracked = await scratch.records(["ls-files", "-z", "--others", "--exclude-standard"]);
  const nested = untracked.filter((path) => path.endsWith("/")).map((path) => path.slice(0, -1));
  if (untracked.length > nested.length) {
    const excluded = nested.map((path) => `:(exclude,literal)${path}`);
    await scratch.bytes(["add", "--intent-to-add", "--sparse", "--", ".", ...excluded]);
  }
  return nested.map((path) => ({ path, status: "added", kind: "submodule", newMode: "160000", hunks: [] }));
}

/** Attributes, which the change itself may set, can call any file binary. Only its content counts here. */
async function revealText(git: Git, before: Tree, files: FileChange[]): Promise<FileChange[]> {
  const hidden: FileChange[] = [];
  for (const file of files) {
    if (file.kind === "binary" && !(await holdsZeroByte(git, before, file))) hidden.push(file);
  }
  const revealed = new Map<FileChange, FileChange>();
  for (let start = 0; start < hidden.length; start += FILES_PER_COMMAND) {
    const batch = hidden.slice(start, start + FILES_PER_COMMAND);
    const paths = batch.flatMap(pathsOf).map((path) => `:(literal)${path}`);
    const asText = await diffFiles(git, ["--text", before.commit, "--", ...paths]);
    for (const file of batch) {
      const found = asText.find(({ path }) => path === file.path);
      revealed.set(file, found ?? { ...file, withheld: "git gave no lines for it" });
    }
  }
  return files.map((file) => revealed.get(file) ?? file);
}

async function holdsZeroByte(git: Git, before: Tree, { path, status }: FileChange): Promise<boolean> {
  const reading = status === "deleted" ? before.read(path) : readWorkingFile(git.folder, path, SNIFFED_BYTES);
  return (await reading)?.subarray(0, SNIFFED_BYTES).includes(0) ?? false;
}
