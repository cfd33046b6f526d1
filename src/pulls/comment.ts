import { cureOf, inWords, type Unmet, unmet } from "../domain/condition.ts";
import { marker, REVIEW_TOPIC } from "../domain/own.ts";
import { may } from "../policy/abilities.ts";
import { renderReview } from "../review/markdown.ts";
import { codeSpan, inlineText, instructionText } from "../text/markdown-safe.ts";
import { sentence, shortCommit } from "../text/words.ts";
import type { PullFacts } from "./facts.ts";
import { reviewRemedy } from "./gate/verdict-remedy.ts";
import type { Judgement } from "./judgement.ts";
import { isSameSubject, subjectOf } from "./record.ts";
import { refusalOf } from "./refusals.ts";
import type { ReviewState } from "./review-state.ts";
import { publish } from "./status/published.ts";

const MAX_CONDITIONS = 15;

/** Holds no clock time, so that an unchanged pull request gives an unchanged comment. */
export function renderComment(facts: PullFacts, judgement: Judgement): string {
  const { reviewState } = judgement;
  const sections = [
    `${marker(REVIEW_TOPIC)}\n## Review of ${shortCommit(facts.pull.head)}`,
    renderReview({
      ...reviewState,
      next: [wayForward(facts, judgement), ...notices(facts, reviewState)],
    }).trim(),
    publish(beyondTheForge(judgement)),
  ];
  return sections.join("\n\n");
}

/** What `reeve status` cannot see for itself. */
function beyondTheForge({ verdictHold, gate, holds, next }: Judgement): Unmet[] {
  const implied = unmet(gate).filter(({ isImplied }) => isImplied);
  // Until it is approved, the comment is about the verdict alone.
  const told = verdictHold ? [verdictHold] : [...holds, ...implied];
  return [...new Set([next, ...told])].filter(({ isOnForge }) => isOnForge !== true);
}

/** Every hold names what lifts it. */
function wayForward(facts: PullFacts, { verdictHold, closing, holds, next }: Judgement): string {
  const { policy, fault } = facts.setup;
  if (verdictHold) {
    const closes = may(policy, "close") ? "closes" : "recommends closing";
    const heading = closing.state === "pass" ? `**Reeve ${closes} this pull request.** ` : "";
    return heading + instructionText(cureOf(verdictHold));
  }
  if (fault) return instructionText(inWords(next));
  if (holds.length === 0) return `**${next.why}** ${inlineText(cureOf(next), 600)}`.trim();
  const lines = holds.slice(0, MAX_CONDITIONS).map((hold) => `- ${instructionText(inWords(hold), 500)}`);
  if (holds.length > MAX_CONDITIONS) lines.push(`- and ${holds.length - MAX_CONDITIONS} more`);
  const heading = may(policy, "merge") ? "**Before it can merge:**" : "**Before Reeve recommends merging:**";
  return [heading, ...lines].join("\n");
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
      `The review did not finish, so a finding may be listed that is fixed. ${why} ${cureOf(reviewRemedy(reviewState))}`,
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
