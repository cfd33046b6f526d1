import type { Change } from "../../../domain/change.ts";
import { pathsOf } from "../../../domain/diff.ts";
import { ServiceError, UsageError } from "../../../domain/errors.ts";
import { describeSeries, splitMessage } from "../diff/messages.ts";
import type { CommitLog, LoggedCommit } from "../port.ts";
import { changedFiles } from "./diff.ts";
import { type Git, GitError } from "./git.ts";
import { emptyTree, sourcesAt, treeAt } from "./tree.ts";

/** Notes and signatures are added to a commit later, and a setting can have either printed. */
const LOG = [
  "log",
  "-z",
  "--format=%H%n%P%n%ct%n%an%n%B",
  "--encoding=UTF-8",
  "--no-show-signature",
  "--no-notes",
  "--date-order",
];

export function commitLog(git: Git): CommitLog {
  const log = async (...args: string[]) => (await git.records([...LOG, ...args, "--"])).map(commitIn);
  return {
    async commits(range, limit) {
      if (range.startsWith("-") || range.includes("\0") || !range.trim()) throw noRange(range);
      try {
        // Given a file or a tree, `git log` prints nothing and succeeds.
        const ends = (await git.text(["rev-parse", "--revs-only", range, "--"])).split("\n");
        await git.text(["rev-parse", ...ends.map((end) => `${end.replace(/^\^/, "")}^{commit}`), "--"]);
        return (await log(`--max-count=${limit}`, range)).reverse();
      } catch (error) {
        throw error instanceof GitError ? noRange(range) : error;
      }
    },
    mentioning: (word, revisions) => log("--ignore-missing", "-i", "-F", `--grep=${word}`, ...revisions),
    merges: (revisions) => log("--ignore-missing", "--merges", ...revisions),
    async mergedBy({ parents: [first, ...others] }) {
      if (others.length === 0) return [];
      return (await git.text(["rev-list", ...others, `^${first}`, "--"])).split("\n").filter(Boolean);
    },
    change: (commit) => changeOf(git, commit),
    sources: (commit) => sourcesAt(git, commit),
  };
}

function commitIn(record: string): LoggedCommit {
  const [id = "", parents = "", seconds, author = "", ...message] = record.split("\n");
  const time = new Date(Number(seconds) * 1000);
  return {
    id,
    parents: parents.split(" ").filter(Boolean),
    // Git takes any number as a date.
    at: (Number.isNaN(time.getTime()) ? new Date(0) : time).toISOString(),
    author,
    message: message.join("\n").replace(/\r\n/g, "\n").trim(),
  };
}

function noRange(range: string): UsageError {
  return new UsageError({
    place: "--git",
    problem: `${JSON.stringify(range)} is no range of commits in this repository`,
    cure: "Write it as for `git log`, as in main~50..main. In a shallow clone, run `git fetch --unshallow`.",
  });
}

async function changeOf(git: Git, { id, parents, message }: LoggedCommit): Promise<Change> {
  const before = treeAt(git, parents[0] ?? (await beforeRoot(git, id)));
  const readers = { readBefore: before.read, readAfter: treeAt(git, id).read };
  const own = parents.length > 1 ? await ownPathsOf(git, id) : undefined;
  const all =
    own?.size === 0 ? [] : await changedFiles(git, { command: ["diff-tree", before.commit, id], ...readers });
  const files = own ? all.filter((file) => pathsOf(file).some((path) => own.has(path))) : all;
  return { ...describeSeries([splitMessage(message)]), target: undefined, diff: { files }, ...readers };
}

/** The oldest commit of a shallow clone looks like a root, and would seem to add every file. */
async function beforeRoot(git: Git, id: string): Promise<string> {
  const [, second] = (await git.text(["cat-file", "commit", id])).split("\n");
  if (!second?.startsWith("parent ")) return emptyTree(git);
  throw new ServiceError({
    message: "This shallow clone lacks its parent. Run `git fetch --unshallow`.",
    transient: false,
  });
}

/** What a merge took whole from one side has been read in that side's commits. */
async function ownPathsOf(git: Git, merge: string): Promise<Set<string>> {
  return new Set(
    await git.records(["diff-tree", "-r", "-c", "-z", "--name-only", "--no-commit-id", merge, "--"]),
  );
}
