import { UsageError } from "../../../domain/errors.ts";
import { type Git, GitError } from "./git.ts";

/** `branch` is its name on the forge, and is unknown for a tag or a bare commit. */
export type Base = { commit: string; branch: string | undefined };

const DEFAULT_BRANCHES = [
  "refs/remotes/origin/HEAD",
  ...["upstream", "origin"].flatMap((remote) => [
    `refs/remotes/${remote}/main`,
    `refs/remotes/${remote}/master`,
  ]),
  ...["main", "master", "trunk", "develop"].map((name) => `refs/heads/${name}`),
];

export async function commitOf(git: Git, ref: string): Promise<string | undefined> {
  if (ref.startsWith("-") || ref.includes("\0")) return undefined;
  const commit = await git.lookUp(["rev-parse", "--verify", "--quiet", `${ref}^{commit}`]);
  return commit && /^[\da-f]+$/.test(commit) ? commit : undefined;
}

/** A branch that was fetched and never checked out goes by its short name too. */
export async function namedBase(git: Git, ref: string): Promise<Base> {
  try {
    const base = (await baseAt(git, ref)) ?? (await baseAt(git, `refs/remotes/origin/${ref}`));
    if (base) return base;
  } catch (error) {
    // Some bad refs, such as `@{upstream}` with no upstream, are fatal to git even when it is told to be quiet.
    if (!(error instanceof GitError)) throw error;
  }
  throw new UsageError({
    place: "--base",
    problem: `${JSON.stringify(ref)} is not a branch, tag or commit of this repository`,
    cure: "Check the name with `git branch --all`, or fetch it first.",
  });
}

export async function defaultBase(git: Git): Promise<Base | undefined> {
  const listing = await git.text(["for-each-ref", "--format=%(refname)", "refs/heads", "refs/remotes"]);
  const refs = listing.split("\n").filter(Boolean);
  // A repository's only branch is its default, whatever it is called.
  const only = refs.length === 1 && refs[0]?.startsWith("refs/heads/") ? refs[0] : undefined;
  const ref = DEFAULT_BRANCHES.find((name) => refs.includes(name)) ?? only;
  return ref === undefined ? undefined : baseAt(git, ref);
}

async function baseAt(git: Git, ref: string): Promise<Base | undefined> {
  const commit = await commitOf(git, ref);
  if (!commit) return undefined;
  const fullName = await git.lookUp(["rev-parse", "--verify", "--quiet", "--symbolic-full-name", ref]);
  return { commit, branch: /^refs\/(?:heads|remotes\/[^/]+)\/(.+)$/.exec(fullName ?? "")?.[1] };
}

/** Where the working branch left its base. */
export async function forkPoint(git: Git, base: Base | undefined): Promise<string> {
  if (!base) {
    throw new UsageError({
      place: git.folder,
      problem: "no default branch was found to compare with",
      cure: "Name the base with `--base REF`.",
    });
  }
  const commit = await git.lookUp(["merge-base", base.commit, "HEAD"]);
  if (commit) return commit;
  throw new UsageError({
    place: git.folder,
    problem: `the working branch shares no history with ${base.branch ?? base.commit}`,
    cure: "In a shallow clone, run `git fetch --unshallow`. Otherwise name another base with `--base REF`.",
  });
}
