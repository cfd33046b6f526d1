import { cureOf, inWords, type Move, type Unmet, unmet } from "../domain/condition.ts";
import { blocks } from "../domain/finding.ts";
import { marker, REVIEW_TOPIC } from "../domain/own.ts";
import { may } from "../policy/abilities.ts";
import { proofSections } from "../proof/wording.ts";
import { findingSections, sixParts, summaryOf, usageLine } from "../review/markdown.ts";
import { inlineText } from "../text/markdown-safe.ts";
import { sentence, shortCommit } from "../text/words.ts";
import { suggestionsSection } from "./apply/wording.ts";
import type { PullFacts } from "./facts.ts";
import { reviewRemedy } from "./gate/verdict-remedy.ts";
import { holdList } from "./hold-list.ts";
import type { Judgement } from "./judgement.ts";
import { refusalOf } from "./refusals.ts";
import type { ReviewState } from "./review-state.ts";
import { publish } from "./status/published.ts";

/** GitHub takes 65,536 characters. */
const MAX_COMMENT = 65_000;
const MAX_CONDITIONS = 10;

const WAITING_FOR: Record<Move, string> = {
  author: ", waiting for the author",
  ci: ", waiting for CI",
  reviewers: ", waiting for a reviewer",
  maintainer: ", waiting for a maintainer",
  nobody: ", waiting for another pull request",
  forge: ", nothing to do for now",
  reeve: ", nothing to do for now",
};

/** Holds no clock time, so that an unchanged pull request gives an unchanged comment. */
export function renderComment(facts: PullFacts, judgement: Judgement): string {
  const { reviewState } = judgement;
  const { holding, rest } = findingSections(reviewState.verdict);
  const [reason, cure] = [reasonOf(judgement), wayForward(facts, judgement)];
  const sections = [
    `${marker(REVIEW_TOPIC)}\n${opening(facts, judgement)}`,
    summaryOf(reviewState.verdict),
    ...(holding.some(Boolean) || !judgement.verdictHold
      ? [reason, ...holding, cure]
      : [`${reason} ${cure}`.trim()]),
    ...notices(facts, reviewState),
  ];
  const ending = [fixedLines(facts, reviewState), publish(beyondTheForge(judgement))];
  const room = () => MAX_COMMENT - [...sections, ...ending].join("\n\n").length;
  sections.push(...proofSections(reviewState.verdict?.proof, room() - rest.join("\n\n").length - 2), ...rest);
  const suggestions = suggestionsSection(reviewState.verdict?.findings ?? [], facts.setup.policy, room());
  return [...sections, suggestions, ...ending].filter(Boolean).join("\n\n");
}

/** The verdict, and whose move it is. Whoever waits for a first look has no verdict, and has done nothing wrong. */
function opening(facts: PullFacts, { reviewState, verdictHold, holds, closing, next }: Judgement): string {
  const { policy, fault } = facts.setup;
  const waiting = next.needs === "checks" ? WAITING_FOR.ci : WAITING_FOR[next.move];
  if (verdictHold?.needs === "admission")
    return `Thanks for the ${facts.record.reviews.length > 0 ? "update" : "pull request"}!`;
  const passed = reviewState.override ? "Approved by a maintainer" : "The review passed";
  switch (reviewState.decision) {
    case "approve":
      // "Approved" would mislead beside a failed check or a person's objection.
      if (next.needs === "release") return `### ${passed}, but it is on hold`;
      if (holds.length > 0 || fault || next.task === "fault") return `### ${passed}${waiting}`;
      return `### Approved, and ready ${next.move === "maintainer" ? "for a maintainer " : ""}to merge`;
    case "request-changes":
      return `### Changes requested${waiting}`;
    case "close":
      return closing.state === "pass" && may(policy, "close")
        ? "### Reeve is closing this pull request"
        : `### Reeve recommends closing this pull request${waiting}`;
    case "needs-human": {
      const { verdict } = reviewState;
      if (!verdict?.review?.opinion) return `### Not reviewed yet${waiting}`;
      return `### ${verdict.complete ? "Reviewed" : "Partly reviewed"}${waiting}`;
    }
  }
}

/** Left out where the heading or a finding says the same. */
function reasonOf({ reviewState: { decision, reason, verdict, override }, verdictHold }: Judgement): string {
  if (verdictHold?.needs === "admission")
    return decision === "request-changes" ? (verdict?.reason ?? "") : "";
  const isPlainApproval = decision === "approve" && !override && verdict?.decision === "approve";
  const isRepeated = verdict?.findings.some(({ message }) => message === reason);
  if (isPlainApproval || isRepeated) return "";
  const isOverruled = override && verdict?.findings.some((finding) => blocks(finding) || finding.needsPerson);
  return `${inlineText(reason, 1_000)}${isOverruled ? " What Reeve found no longer blocks it." : ""}`;
}

/** Scripts read these lines in the comment's source. Until a model has read the change, they tell a person nothing. */
function fixedLines({ pull }: PullFacts, { decision, verdict }: ReviewState): string {
  const [title, lines] = [`Review of ${shortCommit(pull.head)}`, sixParts(decision, verdict)];
  return verdict?.review?.opinion
    ? `<details><summary>${title}</summary>\n\n${lines}\n\n${usageLine(verdict)}\n\n</details>`
    : `<!-- ${title}\n${lines}\n-->`;
}

/** What `reeve status` cannot see for itself. */
function beyondTheForge({ verdictHold, gate, holds, next }: Judgement): Unmet[] {
  const implied = unmet(gate).filter(({ isImplied }) => isImplied);
  // Until it is approved, the comment is about the verdict alone.
  const told = verdictHold ? [verdictHold] : [...holds, ...implied];
  return [...new Set([next, ...told])].filter(({ isOnForge }) => isOnForge !== true);
}

/** Every hold names what lifts it. */
function wayForward({ setup, pull }: PullFacts, { verdictHold, holds, next }: Judgement): string {
  // A push would void the fix, so nobody is asked for one meanwhile.
  if (verdictHold) return inlineText(next.needs === "fix" ? inWords(next) : cureOf(verdictHold));
  if (setup.fault) return inlineText(inWords(next));
  if (holds.length === 0) return next.task === "merge" ? "" : inlineText(inWords(next), 800);
  const heading = may(setup.policy, "merge")
    ? "**Before it can merge:**"
    : "**Before Reeve recommends merging:**";
  return `${heading}\n${holdList([next, ...holds], pull, MAX_CONDITIONS)}`;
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
