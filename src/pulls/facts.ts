import type { MergeOutcome } from "../adapters/forge/port.ts";
import type { Permission } from "../domain/account.ts";
import type { Identity } from "../domain/own.ts";
import type { PullRequest, PullSnapshot } from "../domain/pull.ts";
import type { Trust } from "../domain/trust.ts";
import type { Setup } from "../engine/setup.ts";
import type { NewCommand } from "./commands/command.ts";
import type { GateFacts } from "./gate/facts.ts";
import type { PullRecord } from "./record.ts";

/** Enough about a pull request to say where it stands. */
export type Case = {
  pull: PullRequest;
  record: PullRecord;
  authorPermission: Permission;
  trust: Trust;
  /** Reeve wrote it, at a maintainer's request. */
  isFix?: boolean;
  /** Absent for a pull request that was only listed. */
  snapshot?: PullSnapshot;
  /** Why the change could not be fetched in this pass. */
  unreadable?: string;
};

/** What holds for every pull request of the repository. */
export type Circumstances = {
  setup: Setup;
  identity: Identity;
  /** The model's name and price, if the operator set one up. */
  model: string | undefined;
  /** Reeve keeps looking, so work can wait for a later look. */
  isWatching: boolean;
  now: Date;
};

/** All that `decide` may know. */
export type PullFacts = Circumstances &
  Case & {
    snapshot: PullSnapshot;
    hasSuggestions: boolean;
    /** Commands that the record does not hold yet, oldest first. */
    commands: NewCommand[];
    /** The other open pull requests with the same head. They share its check. */
    sameHead: Case[];
    reopenedByMaintainer: boolean;
    /** Looked up for a fix alone. */
    isApprovedByPerson?: boolean;
    signedOff: ReadonlySet<string>;
    below: number | undefined;
    otherMergesToday: number;
    evidence?: GateFacts["evidence"];
    /** Another pull request into its target has been updated, and waits for CI. */
    isAnothersTurn?: boolean;
    /** Its branch is a lasting one, or another open pull request comes from it. */
    isBranchShared: boolean;
    pushStartsCi: boolean;
    /** What the forge says now of the record's pending merge. */
    mergeResult?: MergeOutcome | undefined;
    isStoreLost?: boolean;
    /** The name of the model that reads comments. */
    commentModel: string | undefined;
    /** A replay pays for no reading of comments, and goes by their wording. */
    guessesComments?: true;
    /** Ids of the accounts with write access, of those whose words could hold the merge. */
    writers: ReadonlySet<string>;
  };
