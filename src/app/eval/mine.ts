import { existsSync } from "node:fs";
import { realpath, writeFile } from "node:fs/promises";
import { dirname, relative, resolve, sep } from "node:path";
import { openHistory } from "../../adapters/forge/git/history.ts";
import { messageOf, UsageError } from "../../domain/errors.ts";
import { caseFileText } from "../../review/eval/mine/case-file.ts";
import { mineCases, type Wanted } from "../../review/eval/mine/mine.ts";
import { count } from "../../text/words.ts";
import type { Host } from "../host.ts";
import { progress } from "../output.ts";

type Options = Wanted & { repository?: string; branch?: string; force?: boolean };

export type MineReport = Awaited<ReturnType<typeof mine>>;

const MOST_COMMITS = 100_000;

/** Writes a file of cases from a repository's own history. With no case to write, `file` is null. */
export async function mine(host: Host, file: string, options: Options) {
  const { branch = "HEAD", force, cleanDays } = options;
  const path = resolve(host.cwd, file);
  const refuse = (problem: string, cure: string) => new UsageError({ place: file, problem, cure });
  if (!force && existsSync(path))
    throw refuse("it exists, and may hold your edits", "Name another file, or add --force.");
  const folder = await realpath(dirname(path)).catch(() => {
    throw refuse("its folder does not exist", "Check the path.");
  });
  const { history, root } = await openHistory(resolve(host.cwd, options.repository ?? "."), {
    place: options.repository ?? host.cwd,
    cure: "Run it in a clone, or name one with --repository.",
  });
  const commits = await history.commits(branch, MOST_COMMITS);
  if (!commits?.[0]) {
    if (options.branch === undefined)
      throw new UsageError({
        place: root,
        problem: "HEAD has no commits",
        cure: "Name a branch with --branch.",
      });
    const problem = `${JSON.stringify(branch)} is not a branch, tag or commit of this repository`;
    throw new UsageError({ place: "--branch", problem, cure: "Check the name with `git branch --all`." });
  }
  progress(host, `Mining ${count(commits.length, "commit")}…`);
  const { faulty, clean, ...counts } = await mineCases(history, commits, options);
  const cases = [...faulty, ...clean];
  if (cases.length > 0) {
    const repository = relative(folder, root).replaceAll(sep, "/") || ".";
    const text = caseFileText({ cases, repository, tip: commits[0].id, cleanDays });
    await writeFile(path, text, { flag: force ? "w" : "wx" }).catch((error) => {
      throw refuse(`it cannot be written (${messageOf(error)})`, "Check the path.");
    });
  }
  return {
    file: cases.length > 0 ? file : null,
    commits: commits.length,
    shallow: await history.isShallow(),
    faulty: faulty.length,
    placed: faulty.filter(({ bugs }) => bugs.some(({ place }) => place)).length,
    doubtful: faulty.filter(({ bugs }) => bugs.every(({ doubt }) => doubt)).length,
    clean: clean.length,
    ...counts,
  };
}
