import type { Change } from "../../../domain/change.ts";
import { UsageError } from "../../../domain/errors.ts";
import { type CommitMessage, describeSeries, splitMessage } from "../diff/messages.ts";
import type { Tree } from "../port.ts";
import { commitOf, defaultBase, forkPoint, namedBase } from "./base.ts";
import { commitLog } from "./commit-log.ts";
import { Git, GitError } from "./git.ts";
import { remotesOf } from "./remotes.ts";
import { emptyTree, treeAt } from "./tree.ts";
import { copyWorkingTree } from "./working-copy.ts";
import { workingDiff } from "./working-diff.ts";
import { readWorkingFile } from "./working-files.ts";
import { workingSources } from "./working-sources.ts";

type WorkingChange = Change & {
  /** The untracked files that no model may see. */
  keptBack: string[];
  /** The change without them. */
  shareable: Pick<Change, "diff" | "readAfter">;
};

/** A local repository, or undefined outside a working tree. Nothing here changes it, its index or its files. */
export async function openCheckout(cwd: string) {
  const root = await rootOf(cwd);
  if (root === undefined) return undefined;
  const git = new Git(root);
  return {
    root,
    log: commitLog(git),
    /** Everything since the working branch left its base, committed or not. */
    change: (baseRef?: string) => workingChange(git, baseRef),
    /** The default branch as committed, or else `baseRef`. */
    defaultBranch: (baseRef?: string) => defaultTree(git, baseRef),
    /** The working tree, without the files that git ignores or that are kept back. */
    sources: () => workingSources(git),
    /** Fills an empty folder with those files, and the symlinks. */
    unpack: (folder: string) => copyWorkingTree(git, folder),
    /** Undefined with a detached head. */
    currentBranch: () => currentBranch(git),
    /** Those on a server: `upstream` first, then `origin`. */
    remotes: () => remotesOf(git),
  };
}

async function rootOf(cwd: string): Promise<string | undefined> {
  try {
    return await new Git(cwd).text(["rev-parse", "--show-toplevel"]);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (/not a git repository|must be run in a work tree/.test(error.said)) return undefined;
    const problem = `git cannot open this repository (${error.said.split("\n")[0]})`;
    throw new UsageError({ place: cwd, problem, cure: "Run `git status` there for git's own advice." });
  }
}

async function defaultTree(git: Git, baseRef: string | undefined): Promise<Tree | undefined> {
  const base =
    (await defaultBase(git)) ?? (baseRef === undefined ? undefined : await namedBase(git, baseRef));
  return base && treeAt(git, base.commit);
}

async function currentBranch(git: Git): Promise<string | undefined> {
  return (await git.lookUp(["symbolic-ref", "--quiet", "HEAD"]))?.replace(/^refs\/heads\//, "");
}

async function workingChange(git: Git, baseRef: string | undefined): Promise<WorkingChange> {
  const base = baseRef === undefined ? await defaultBase(git) : await namedBase(git, baseRef);
  const head = await commitOf(git, "HEAD");
  const before = treeAt(git, head ? await forkPoint(git, base) : await emptyTree(git));
  const { title, description } = describeSeries(head && base ? await messages(git, base.commit, head) : []);
  const branch = await currentBranch(git);
  const topicBranch = base && branch !== base.branch ? branch : undefined;
  const { whole, shareable, keptBack } = await workingDiff(git, before);
  return {
    title: title || (topicBranch ?? ""),
    description,
    target: base?.branch,
    diff: whole,
    readBefore: before.read,
    readAfter: (path) => readWorkingFile(git.folder, path),
    keptBack,
    shareable: { diff: shareable, readAfter: workingSources(git).read },
  };
}

/** Oldest first. */
async function messages(git: Git, base: string, head: string): Promise<CommitMessage[]> {
  const format = ["-z", "--format=%s%n%b", "--encoding=UTF-8", "--no-show-signature", "--no-notes"];
  const records = await git.records(["log", ...format, "--no-merges", "--reverse", `${base}..${head}`, "--"]);
  return records.map(splitMessage);
}
