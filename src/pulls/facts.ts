import type { MergeOutcome } from "../adapters/forge/port.ts";
import type { Permission } from "../domain/account.ts";
import type { Identity } from "../domain/own.ts";
import type { Check, CiHistory, PullRequest, PullSnapshot } from "../domain/pull.ts";
import type { Trust } from "../domain/trust.ts";
import type { Setup } from "../engine/setup.ts";
import type { NewCommand } from "./commands/command.ts";
import type { PullRecord } from "./record.ts";
import type { TrainFacts } from "./train/facts.ts";

/** Enough about a pull request to work out its review state. */
export type Case = {
  pull: PullRequest;
  record: PullRecord;
  authorPermission: Permission;
  trust: Trust;
  /** Reeve wrote it, at a maintainer's request. */
  isFix?: boolean;
  /** Reeve opened it to undo another. */
  isRevert?: boolean;
  /** Looked up only for what Reeve wrote. */
  isApprovedByPerson?: boolean;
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

/** What CI has tested, beyond the head. */
export type Evidence = CiHistory & {
  /** The target has gained more than prose since the head left it. */
  isBehind: boolean;
  /** The change itself is only prose. */
  isOnlyProse: boolean;
  /** The checks on the target where the head leaves it. Read only if one has failed on the head. */
  mergeBaseChecks: Check[];
  /** Reeve made the head by updating the branch, and the patch is as it was. */
  isOwnUpdate: boolean;
  /** The checks that passed on a head that Reeve then updated. */
  passedBeforeUpdate: Check[];
  /** Another pull request holds the update lock, and has had to be updated again under it. */
  mustYield: boolean;
  /** The newest pull request from the target branch, unless that is a lasting one. */
  targetsOwnPull: Pick<PullRequest, "number" | "state" | "base" | "updatedAt"> | undefined;
};

/** By `org/team`. Undefined where the token cannot see the team. */
type Memberships = ReadonlyMap<string, boolean | undefined>;

export type Approver = { login: string; canWrite: boolean; teams: Memberships };

/** What `merge.rules` ask about people. */
export type RulePeople = {
  /** The people other than its author who have approved it as it stands. */
  approvers: Approver[];
  authorsTeams: Memberships;
  /** It comes from a branch that its author answers for. */
  isAuthorsWork: boolean;
};

/** All that `decide` may know. */
export type PullFacts = Circumstances &
  Case & {
    snapshot: PullSnapshot;
    hasSuggestions: boolean;
    /** The address of a line on the forge. A replay has none. */
    linkTo?: (commit: string, path: string, line: number) => string;
    /** The operator has switched proof on, and its author is admitted. */
    mayRunTests?: boolean;
    /** Its proof has to wait for those of other pull requests. */
    isSandboxFull?: boolean;
    /** Commands that the record does not hold yet, oldest first. */
    commands: NewCommand[];
    /** The other open pull requests with the same head. They share its check. */
    sameHead: Case[];
    reopenedByMaintainer: boolean;
    /** The code owners who wrote it, or have approved its head, each with the ids of those who approved. */
    signedOff: ReadonlyMap<string, string[]>;
    people?: RulePeople;
    /** A replay does not know which labels it had, and lets `merge.rules` go by these. */
    labelsToday?: string[];
    /** The open pull request whose branch this one targets. */
    below: number | undefined;
    otherMergesToday: number;
    /** Undefined until it is approved and its checks have finished. */
    evidence?: Evidence | { fault: string } | undefined;
    /** Read with the evidence, where the policy asks for a train. */
    train?: TrainFacts | undefined;
    /** Another pull request into its target has been updated, and waits for CI. */
    isUpdateLocked?: boolean;
    /** Its branch is a lasting one, or another open pull request comes from it. */
    isBranchShared: boolean;
    pushStartsCi: boolean;
    /** What the forge says now of the record's pending merge. */
    mergeResult?: MergeOutcome | undefined;
    isStoreLost?: boolean;
    /** How many questions this visit has put to the model. */
    askedInVisit?: number;
    /** The name of the model that reads comments. */
    commentModel: string | undefined;
    /** A replay pays for no reading of comments, and goes by their wording. */
    guessesComments?: true;
    /** Ids of the accounts with write access, of those whose words could hold the merge. */
    writers: ReadonlySet<string>;
  };
