import type { Account, Permission } from "../../domain/account.ts";
import { UsageError } from "../../domain/errors.ts";
import type { Repository } from "../../domain/pull.ts";
import type { PullSign } from "../../domain/pull-sign.ts";
import type { Sources, Tree } from "../../domain/sources.ts";
import type { StateRef } from "../../domain/state-ref.ts";
import type { Branches } from "./branches-port.ts";
import type { Checks, Ci } from "./ci-port.ts";
import type { History, LandedCommit } from "./history-port.ts";
import type { Comments, Issues, Labels, Pause } from "./items-port.ts";
import type { Merges, Protection } from "./merges-port.ts";
import type { Proposals } from "./proposals-port.ts";
import type { PullBranches } from "./pull-branches-port.ts";
import type { Pulls, Reviews, Threads } from "./pulls-port.ts";
import type { Reverts } from "./reverts-port.ts";

export * from "./branches-port.ts";
export type * from "./ci-port.ts";
export type * from "./history-port.ts";
export * from "./items-port.ts";
export type * from "./merges-port.ts";
export type * from "./proposals-port.ts";
export * from "./pull-branches-port.ts";
export * from "./pulls-port.ts";
export type * from "./reverts-port.ts";
export type { Tree };

/**
 * One repository on one forge. Every call rejects with a ServiceError rather than return a part or
 * an empty list, and no call that creates something is retried blindly. What is required is enough to
 * review pull requests. A driver leaves out any other ability, or optional method, that its forge lacks.
 */
export interface Forge extends Partial<Abilities> {
  /** Where it looks for CODEOWNERS and workflow files, and how it reads them. It tells nothing else. */
  readonly dialect: "github" | "gitea" | "gitlab";
  /** Host and port of the web interface, in lower case: `github.com`, not `api.github.com`. */
  readonly host: string;
  /** As it was when the forge was opened. */
  readonly repository: Repository;
  /** Whom Reeve acts as: a person's account on a token, `slug[bot]` as an App. */
  readonly self: Account;
  /** Set when Reeve runs as an App, which publishes check runs instead of commit statuses. */
  readonly appId: string | undefined;
  /** False where pushes and pull requests by this token start no CI: an Action's own token. */
  readonly startsCi: boolean;
  /** `#` unless it is given. */
  readonly pullSign?: PullSign;
  readonly files: Files;
  readonly people: People;
  readonly pulls: Pulls;
  readonly comments: Comments;
  readonly labels: Labels;
  readonly checks: Checks;
  readonly pause: Pause;
}

type Abilities = {
  /** Approving, and taking an approval back. */
  reviews: Reviews;
  /** Findings as comments on lines. The summary comment has them all anyway. */
  threads: Threads;
  /** Without both of these, nothing merges. */
  ci: Ci;
  merges: Merges;
  issues: Issues;
  /** Reeve's own branches and pull requests, for fixes. */
  proposals: Proposals;
  /** Without it, what Reeve would commit to a pull request is posted as a patch. */
  pullBranches: PullBranches;
  /** Without it, no merge is watched or undone. */
  reverts: Reverts;
  /** Without it, no merge train runs. */
  branches: Branches;
  /** For replays, and for filling the trust ledger from the past. */
  history: History;
  protection: Protection;
  /** Gitea has none: its API cannot move a ref by compare-and-swap. */
  stateRef: StateRef;
};

/** For work that cannot be done without that ability. */
export function abilityOf<Name extends keyof Abilities>(
  forge: Partial<Pick<Abilities, Name>> & { host: string },
  name: Name,
): Abilities[Name] {
  const abilities: Partial<Pick<Abilities, Name>> = forge;
  const ability = abilities[name];
  if (ability) return ability;
  throw new UsageError({
    place: forge.host,
    problem: `Reeve cannot use ${name} on this forge`,
    cure: "Do that on the forge itself.",
  });
}

/** What stands for a write that the forge has no ability for. `what` follows "Reeve cannot". */
export const unsupported = (what: string) =>
  ({
    done: false,
    result: "refused",
    refusal: `Reeve cannot ${what} on this forge. Do it by hand.`,
  }) as const;

export interface Files {
  /** The tip of whichever branch is the default now. */
  defaultBranch(): Promise<Tree>;
  /** Newest first, with the committer's time. Up to 50 take one request, which on GitHub is conditional. */
  commits(branch: string, limit: number): Promise<LandedCommit[]>;
  /** A permanent web address, which is safe inside a Markdown link. */
  linkTo(commit: string, path: string, line?: number): string;
  /** By a full commit id, which may be the head of a pull request from a fork. No attribute alters a file. */
  sources(commit: string): Sources;
  /**
   * Fills an empty folder with that commit: binary files, modes and symlinks too, and no `.git`. No attribute
   * alters or omits a file. Never writes through a link or outside the folder. Refuses more than 100,000
   * files, 1 GiB in all or 100 MiB in one file.
   */
  unpack(commit: string, folder: string): Promise<void>;
}

export interface People {
  /** Live access to the repository. */
  permission(account: Account): Promise<Permission>;
  /** Whoever holds that login now, in any letter case. */
  find(login: string): Promise<Account | undefined>;
  /** `team` is `org/team`. Undefined when the token cannot see the team, or there is none. */
  isInTeam?(account: Account, team: string): Promise<boolean | undefined>;
  /** Where a name in CODEOWNERS means something else than a team: whether it covers the account. */
  isAmongOwners?(account: Account, name: string): Promise<boolean>;
}
