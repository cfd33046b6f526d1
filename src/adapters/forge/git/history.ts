import { existsSync } from "node:fs";
import { UsageError } from "../../../domain/errors.ts";
import type { History, Lines, Span } from "../../../domain/history.ts";
import { describeSeries, splitMessage } from "../diff/messages.ts";
import { unquote } from "../diff/names.ts";
import { commitOf } from "./base.ts";
import { commitLog } from "./commit-log.ts";
import { changedFiles } from "./diff.ts";
import { Git, GitError } from "./git.ts";
import { remotesOf } from "./remotes.ts";
import { sourcesAt, treeAt } from "./tree.ts";

/** A partial clone would download what it lacks, file by file, and keep it. */
const NO_FETCH = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "" };
const MOST_MESSAGES = 250;
const BLAMED_LINES = /^([\da-f]{40,64}) (\d+) \d+ (\d+)\n(?:[^\n]*\n)*?filename ([^\n]*)$/gm;

/** The repository that holds `folder`. It may be bare. `blame` says what to tell the user if there is none. */
export async function openHistory(folder: string, blame: { place: string; cure: string }) {
  if (!existsSync(folder)) throw new UsageError({ ...blame, problem: `there is no folder ${folder}` });
  try {
    const there = new Git(folder);
    const hasFiles = (await there.text(["rev-parse", "--is-inside-work-tree"])) === "true";
    const root = await there.text(["rev-parse", hasFiles ? "--show-toplevel" : "--absolute-git-dir"]);
    return { root, history: historyOf(new Git(root, NO_FETCH)) };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    const problem = `git cannot open a repository at ${folder} (${error.said.split("\n")[0]})`;
    throw new UsageError({ ...blame, problem });
  }
}

function historyOf(git: Git): History {
  const lines = async (args: string[]) => (await git.text(args)).split("\n").filter(Boolean);
  const readersOf = ({ base, head }: Span) => ({
    readBefore: treeAt(git, base).read,
    readAfter: treeAt(git, head).read,
  });
  const filesOf = (span: Span) =>
    changedFiles(git, { command: ["diff-tree", span.base, span.head], ...readersOf(span) });
  return {
    span: (written) => spanOf(git, written),
    async change(span) {
      const commits = await commitLog(git).commits(`${span.base}..${span.head}`, MOST_MESSAGES);
      const messages = commits
        .filter(({ parents }) => parents.length < 2)
        .map(({ message }) => splitMessage(message));
      const diff = { files: await filesOf(span) };
      return { ...describeSeries(messages), target: undefined, diff, ...readersOf(span) };
    },
    async files(span, maxLines) {
      const flags = ["-r", "--shortstat", "--find-renames", "-l1000", "--no-ext-diff", "--no-textconv"];
      const summary = await git.text(["diff-tree", ...flags, span.base, span.head, "--"]);
      const size = (summary.match(/\d+(?= [id])/g) ?? [])
        .map(Number)
        .reduce((sum, amount) => sum + amount, 0);
      return size > maxLines ? undefined : filesOf(span);
    },
    tree: (commit) => treeAt(git, commit),
    sources: (commit) => sourcesAt(git, commit),
    async commits(revision, limit) {
      const tip = await existing(git, revision);
      return tip === undefined ? undefined : (await commitLog(git).commits(tip, limit)).reverse();
    },
    within: ({ base, head }, paths = []) =>
      lines(["rev-list", head, `^${base}`, "--", ...paths.map((path) => `:(literal)${path}`)]),
    isAncestor: async ({ base, head }) =>
      (await git.lookUp(["merge-base", "--is-ancestor", base, head])) !== undefined,
    trace: (span, path, ranges) => trace(git, span, path, ranges),
    isShallow: async () => (await git.text(["rev-parse", "--is-shallow-repository"])) === "true",
    slugs: async () => (await remotesOf(git)).map(({ path }) => path.split("/").slice(-2).join("/")),
  };
}

/** Some bad revisions are fatal to git even when it is told to be quiet. */
function existing(git: Git, revision: string): Promise<string | undefined> {
  return commitOf(git, revision).catch((error) => {
    if (error instanceof GitError) return undefined;
    throw error;
  });
}

async function spanOf(git: Git, written: string): ReturnType<History["span"]> {
  const ends = written.split(/\.{2,3}/);
  const [first, last] = await Promise.all(ends.slice(0, 2).map((end) => existing(git, end)));
  if (ends.length > 2 || !first || (ends.length === 2 && !last))
    return { problem: `${JSON.stringify(written)} is no commit or range in ${git.folder}` };
  const base = last ? await git.lookUp(["merge-base", first, last]) : await existing(git, `${first}^`);
  if (base) return { base, head: last ?? first };
  return { problem: `${git.folder} holds no commit before ${written} to compare it with` };
}

/** Blame stops at `base`, and gives it every line that is older, numbered as it is there. */
async function trace(git: Git, { base, head }: Span, path: string, ranges: Lines[]) {
  const numbered = (file: string, first: number, length: number) =>
    Array.from({ length }, (_, index) => ({ path: file, line: first + index }));
  if (base === head) return ranges.flatMap(({ first, last }) => numbered(path, first, last - first + 1));
  const flags = ["--incremental", "-w", "--no-textconv", "--no-ignore-revs-file"];
  const wanted = ranges.map(({ first, last }) => `-L${first},${last}`);
  const blamed = await git.text(["blame", ...flags, ...wanted, `${base}..${head}`, "--", path]);
  return [...blamed.matchAll(BLAMED_LINES)].flatMap(([, commit, first, length, name = ""]) =>
    commit === base ? numbered(unquote(name), Number(first), Number(length)) : [],
  );
}
