import type { Policy } from "../../policy/schema.ts";
import { blockText, codeSpan, inlineText } from "../../text/markdown-safe.ts";
import type { Job, Patch } from "../record.ts";
import { CALLED_OFF, MAX_SUMMARY, proofText, titleOf } from "../wording.ts";

export const OUTDATED = "The branch has changed since the fix was asked for.";

export const FORGOTTEN =
  "Its store is newer than this request, so it cannot tell whether it has worked on it already. If you still want the fix, ask again.";

export const NOTHING_TO_FIX =
  "There is no open finding that an edit could settle, so Reeve changed nothing. For another change, comment `/reeve fix`, followed by what you want.";

export function droppedText(why: string): string {
  return why === CALLED_OFF
    ? "Reeve has stopped work on the fix, and pushed nothing. The pull request is on hold until a maintainer comments `/reeve unhold`."
    : `${why} Reeve has dropped it, and pushed nothing. To have it work on the new code, a maintainer can comment \`/reeve fix\` again.`;
}

export const commitMessage = ({ order }: Job, patch: Patch) =>
  `${titleOf(patch)}\n\nWritten by Reeve's model, at the request of ${order.by.login}.`;

const aboutPatch = (patch: Patch) => [blockText(patch.summary, MAX_SUMMARY), proofText(patch, codeSpan)];

const paragraphs = (...parts: string[]) => parts.filter(Boolean).join("\n\n");

export function pushedText({ order }: Job, pushed: Patch & { commit: string }, { fix }: Policy): string {
  const approval = fix.needsApproval
    ? " A model wrote it, so a maintainer has to approve the pull request before it merges."
    : "";
  return paragraphs(
    `Reeve pushed ${pushed.commit} at the request of ${inlineText(order.by.login)}.`,
    ...aboutPatch(pushed),
    `The new commit goes through review like any other.${approval} Pull the branch before you push to it again.`,
  );
}

export function notPushedText(patch: Patch, outcome: { why: string; patch: string }): string {
  const lead = `Reeve wrote a fix, but did not push it. ${inlineText(outcome.why, 600)}`;
  return paragraphs(lead, ...aboutPatch(patch), outcome.patch);
}
