import type { Blocker } from "../domain/blocker.ts";
import type { Identity } from "../domain/own.ts";
import type { PullSnapshot } from "../domain/pull.ts";
import type { Decision } from "../domain/verdict.ts";
import type { Policy } from "../policy/schema.ts";

export type GateFacts = {
  snapshot: PullSnapshot;
  /** Reeve's decision or a maintainer's override, with the commit and the branch that it was made for. */
  verdict: { decision: Decision; reason: string; head: string; base: string };
  /** The comments and threads that stand against it, from those who count. */
  objections: Blocker[];
  /** The other open pull requests with this head that are not approved. */
  unapprovedTwins: number[];
  /** Ids of the reviewers whose request for changes does not count: no write access, and no known bot. */
  outsiders: ReadonlySet<string>;
  /** The logins whose `/reeve hold` stands. */
  heldBy: string[];
  policy: Policy;
  identity: Identity;
};
