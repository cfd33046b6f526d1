import type { Remedy, Unmet } from "../../domain/condition.ts";
import type { Decision } from "../../domain/verdict.ts";
import type { Policy } from "../../policy/schema.ts";
import type { Question } from "../discussion/questions.ts";
import type { PullFacts } from "../facts.ts";
import type { Measures } from "../record.ts";

/** What a condition may know: all that was observed, and what `judge` has worked out from that. */
export type GateFacts = PullFacts & {
  policy: Policy;
  /** Reeve's decision or a maintainer's override, with the commit and the branch that it was made for. */
  verdict: { decision: Decision; reason: string; head: string; base: string; remedy: Remedy };
  /** Markers, open threads and known bots' reports, which no reading can lift. */
  objections: Unmet[];
  /** What the model took for an objection, and what it has not read. */
  prose?: { inferred: Unmet[]; unread: Unmet[] };
  questions?: Question[];
  /** The numbers of the other open pull requests with this head that are not approved. */
  unapprovedSameHead: number[];
  /** Ids of the reviewers whose request for changes does not count: no write access, and no known bot. */
  outsiders: ReadonlySet<string>;
  /** The logins whose `/reeve hold` stands. */
  heldBy: string[];
  /** The address of the newest of those commands. */
  holdUrl?: string | undefined;
  /** When a maintainer gave the `/reeve approve` that holds for this commit. */
  approvedAt: string | undefined;
  /** It was given for an earlier head, which Reeve has updated. */
  isApprovalCarried: boolean;
  /** Who updates the branch, if it has to be. */
  updating: Remedy;
  /** Since when Reeve has seen it as it stands. */
  seenSince: Date;
  /** Undefined until the change at this head has been read. */
  measures: Measures | undefined;
  /** It was in the merge queue as it stands, and left without Reeve taking it out. */
  wasEjected: boolean;
  /** Reeve's own open threads that it may resolve, and why the forge did not let it. */
  resolving: { ids: ReadonlySet<string>; refusal: string | undefined };
};
