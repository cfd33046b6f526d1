import type { Identity } from "../domain/own.ts";
import type { PullSnapshot } from "../domain/pull.ts";
import type { Decision } from "../domain/verdict.ts";
import type { Policy } from "../policy/schema.ts";

export type GateFacts = {
  snapshot: PullSnapshot;
  /** Reeve's decision or a maintainer's override, with the commit and the branch that it was made for. */
  verdict: { decision: Decision; reason: string; head: string; base: string };
  policy: Policy;
  identity: Identity;
};
