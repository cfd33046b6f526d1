import type { Blocker } from "../../domain/blocker.ts";
import type { Identity } from "../../domain/own.ts";
import type { Check, CiHistory, PullRequest, PullSnapshot } from "../../domain/pull.ts";
import type { Trust } from "../../domain/trust.ts";
import type { Decision } from "../../domain/verdict.ts";
import type { Policy } from "../../policy/schema.ts";

export type Measures = {
  lines: number;
  files: number;
  /** Some of the changed paths that match `merge.sensitivePaths`; empty only if none does. */
  sensitivePaths: string[];
  /** Changed paths by their code owners, any one of whom can approve them. */
  owned: { owners: string[]; paths: string[] }[];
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
  /** Another pull request has the turn, and has had to be updated again during it. */
  mustYield: boolean;
  /** The newest pull request from the target branch, unless that is a lasting one. */
  targetsOwnPull: Pick<PullRequest, "number" | "state" | "base" | "updatedAt"> | undefined;
};

export type GateFacts = {
  snapshot: PullSnapshot;
  /** Reeve's decision or a maintainer's override, with the commit and the branch that it was made for. */
  verdict: { decision: Decision; reason: string; head: string; base: string };
  /** The comments and threads that stand against it, from those who count. Kind `unknown`: it is unread. */
  objections: Blocker[];
  /** The other open pull requests with this head that are not approved. */
  unapprovedSameHead: number[];
  /** Ids of the reviewers whose request for changes does not count: no write access, and no known bot. */
  outsiders: ReadonlySet<string>;
  /** The logins whose `/reeve hold` stands. */
  heldBy: string[];
  /** When a maintainer gave the `/reeve approve` that holds for this commit. */
  approvedAt: string | undefined;
  /** It was given for an earlier head, which Reeve has updated. */
  isApprovalCarried: boolean;
  /** Undefined until it is approved and its checks have finished. */
  evidence: Evidence | { fault: string } | undefined;
  /** A sentence on whose move it is to update the branch. */
  updating: string;
  /** Since when Reeve has seen it as it stands. */
  seenSince: Date;
  now: Date;
  isStoreLost: boolean;
  /** Set if Reeve wrote it. */
  fix?: { isApprovedByPerson: boolean } | undefined;
  trust: Trust;
  /** Undefined until the change at this head has been read. */
  measures: Measures | undefined;
  /** The code owners who wrote it, or have approved its head. */
  signedOff: ReadonlySet<string>;
  /** The open pull request whose branch this one targets. */
  below: number | undefined;
  otherMergesToday: number;
  /** It was in the merge queue as it stands, and left without Reeve taking it out. */
  wasEjected: boolean;
  /** Reeve would put it in the merge queue next, with a token that starts no CI there. */
  cannotEnqueue?: boolean;
  /** Reeve's own open threads that it may resolve, and why the forge did not let it. */
  resolving: { ids: ReadonlySet<string>; refusal: string | undefined };
  policy: Policy;
  identity: Identity;
};
