import { marker, REVIEW_TOPIC } from "../domain/own.ts";
import { may } from "../policy/abilities.ts";
import { renderReview } from "../review/markdown.ts";
import { codeSpan, inlineText, instructionText } from "../text/markdown-safe.ts";
import { sentence, shortCommit } from "../text/words.ts";
import { isDistrusted } from "./admission.ts";
import type { PullFacts } from "./facts.ts";
import type { Judgement } from "./judgement.ts";
import { isSameSubject, subjectOf } from "./record.ts";
import { refusalOf } from "./refusals.ts";
import type { ReviewState } from "./review-state.ts";

const MAX_CONDITIONS = 15;
const OVERRIDE = "a maintainer can approve this commit by commenting `/reeve approve`";

/** Holds no clock time, so that an unchanged pull request gives an unchanged comment. */
export function renderComment(facts: PullFacts, judgement: Judgement): string {
  const { reviewState } = judgement;
  const sections = [
    `${marker(REVIEW_TOPIC)}\n## Review of ${shortCommit(facts.pull.head)}`,
    renderReview({ ...reviewState, next: [wayForward(facts, judgement), ...notices(facts, reviewState)] }),
  ];
  return sections.join("\n\n").trim();
}

/** Every hold names what lifts it. */
function wayForward(facts: PullFacts, judgement: Judgement): string {
  const { reviewState, closing } = judgement;
  switch (reviewState.decision) {
    case "approve":
      return merging(facts, judgement);
    case "close": {
      const appeal = `To appeal, say here why it belongs. A maintainer can reopen it, and Reeve will not close it again; ${OVERRIDE}.`;
      if (closing.state !== "pass") return `${instructionText(closing.why)} Push a change, or ${OVERRIDE}.`;
      return may(facts.setup.policy, "close")
        ? `**Reeve closes this pull request.** ${appeal}`
        : `**Reeve recommends closing this pull request.** To appeal, say here why it belongs; ${OVERRIDE}.`;
    }
    case "request-changes":
      return reviewState.hold === "admission"
        ? `Push a fix. ${held(facts, reviewState)}`
        : `Push a fix, and Reeve reviews it again. If a finding is wrong, a maintainer can comment \`/reeve dismiss\` with its id, or \`/reeve approve\`.`;
    case "needs-human":
      return held(facts, reviewState);
  }
}

function held(facts: PullFacts, { hold, retryAt, setback }: ReviewState): string {
  if (hold === "admission") {
    const why = isDistrusted(facts)
      ? "this author's pull requests are held for a maintainer"
      : "the author has no write access and is not on the allowlist";
    return `Only the built-in rules have run, because ${why}. A maintainer can start the review of this commit by commenting \`/reeve review\`.`;
  }
  if (hold === "checks") return "Reeve approves it once they pass.";
  if (hold === "draft") return "Mark it as ready, or a maintainer can comment `/reeve review`.";
  if (hold === "policy") return `Mend the policy on the default branch. Until then, ${OVERRIDE}.`;
  if (hold === "unreadable" || retryAt) return `Reeve will try again by itself, or ${OVERRIDE}.`;
  if (setback) return `A maintainer can comment \`/reeve review\` to try again, or ${OVERRIDE}.`;
  return `After reading it, ${OVERRIDE}.`;
}

function merging(facts: PullFacts, { holds: open }: Judgement): string {
  if (facts.setup.fault)
    return `Nothing merges while the policy is broken. ${inlineText(facts.setup.fault.message)}`;
  const isMerging = may(facts.setup.policy, "merge");
  if (open.length > 0) {
    const lines = open.slice(0, MAX_CONDITIONS).map(({ why }) => `- ${instructionText(why, 500)}`);
    if (open.length > MAX_CONDITIONS) lines.push(`- and ${open.length - MAX_CONDITIONS} more`);
    return [isMerging ? "**Before it can merge:**" : "**Before Reeve recommends merging:**", ...lines].join(
      "\n",
    );
  }
  if (facts.snapshot.queue.entry) return "**It is in the merge queue.**";
  const refusal = !facts.record.pendingMerge && refusalOf(facts, "merge");
  if (refusal)
    return `**The forge refused the merge at the last attempt; Reeve will try again.** ${inlineText(refusal.reason, 600)}`;
  return isMerging
    ? "**Every condition holds, so Reeve merges it.**"
    : "**Ready for a maintainer to merge.**";
}

function notices(facts: PullFacts, reviewState: ReviewState): string[] {
  const lines: string[] = [];
  if (facts.record.pendingMerge)
    lines.push(
      "The forge is merging it in the background, and Reeve cannot call that off. To stop it, push to the branch.",
    );
  if (reviewState.isCarriedOver)
    lines.push(
      "These findings stand from an earlier review of the same code, so the model was not asked again.",
    );
  if (reviewState.setback && reviewState.decision === "request-changes") {
    const why = inlineText(sentence(reviewState.setback.message), 600);
    lines.push(
      `The review did not finish, so a finding may be listed that is fixed. ${why} ${held(facts, reviewState)}`,
    );
  }
  const command = facts.record.commands.at(-1);
  if (command?.refusal && isSameSubject(command.subject, subjectOf(facts.pull))) {
    lines.push(
      `The command ${codeSpan(command.name)} from ${codeSpan(command.by)} was not taken: ${command.refusal}.`,
    );
  }
  for (const [write, what] of [
    ["approve", "submit its approving review"],
    ["dismiss", "withdraw its approving review"],
    ["update", "update the branch"],
  ] as const) {
    const refusal = refusalOf(facts, write);
    if (refusal) lines.push(`Reeve could not ${what}. ${inlineText(refusal.reason, 400)}`);
  }
  return lines;
}
