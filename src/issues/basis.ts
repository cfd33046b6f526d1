import { digest } from "../text/digest.ts";
import type { IssueFacts } from "./observe.ts";

/** What a draft was judged from. Once that changes, the draft is neither posted nor acted on. */
export function basisOf(
  { snapshot: { issue }, scope, policy }: IssueFacts,
  task: "triage" | "reply",
  to: string,
): string {
  return digest([task, to, issue.title, issue.body, scope, policy.issues, policy.commentHandling]);
}
