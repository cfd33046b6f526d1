import { guess } from "../../comments/guess.ts";
import { loginOf } from "../../comments/speakers.ts";
import type { Priority } from "../../domain/blocker.ts";
import type { PullState, StateReading } from "../../domain/pull-state.ts";
import { isIgnored } from "../../domain/required-checks.ts";
import { stancesOf } from "../../domain/stances.ts";
import { quoteOf, statementsFor, type Weighing, weighComments } from "./comments.ts";
import { isOver, notKnown, withForgeState } from "./forge-state.ts";
import type { Move, Obstacle, Report } from "./report.ts";

export function assess(reading: StateReading, weighing: Weighing): { report: Report } {
  const { state } = reading;
  const { analysis, blockers: said, unsure } = weighComments(reading, weighing);
  const blockers = withForgeState(withoutIgnored(reading, weighing), said).sort(mostUrgentFirst);
  const priority = blockers[0]?.priority ?? "P3";
  const { number, title, url, draft, base, headBranch, author } = state.pull;
  const report: Report = {
    pull: { number, title, url, state: state.pull.state, draft, base, headBranch, author: author?.login },
    priority,
    ready: priority === "P3",
    move: moveOf(state, blockers),
    recommendation: recommendationOf(state, priority, blockers),
    blockers,
    conflicts: state.conflicts,
    checks: state.checks,
    reviewDecision: state.reviewDecision,
    stances: stancesOf(state.reviews ?? []).map((review) => ({
      login: loginOf(review.author),
      state: review.state,
    })),
    comments: state.comments || state.reviews ? analysis : undefined,
    worthALook: unsure.map(quoteOf),
    notKnown: notKnown(reading),
    nextSteps: nextSteps(state, blockers, unsure.length > 0),
  };
  return { report };
}

/** The report with no model, which says so where that can matter. */
export function assessByWording(
  reading: StateReading,
  given: Omit<Weighing, "read">,
): Report & { notes: string[] } {
  const weighing = { ...given, read: guess };
  const hasProse = statementsFor(reading, weighing).some((statement) => statement.hasProse);
  const note = "No model read the comments, so this is a best guess from their wording.";
  return { ...assess(reading, weighing).report, notes: hasProse ? [note] : [] };
}

/** Not by `localeCompare`, whose first call loads a collator and costs a tenth of the whole command. */
export function mostUrgentFirst(one: { priority: Priority }, other: { priority: Priority }): number {
  return one.priority.charCodeAt(1) - other.priority.charCodeAt(1);
}

/** While the author has work to do, everyone else would be looking at code that is about to change. */
function moveOf(state: PullState, blockers: Obstacle[]): Move {
  if (isOver(state)) return "nobody";
  return blockers.some(({ move }) => move === "author") ? "author" : (blockers[0]?.move ?? "maintainer");
}

function recommendationOf({ pull }: PullState, priority: Priority, blockers: Obstacle[]): string {
  const has = (wanted: Obstacle["kind"]) => blockers.some(({ kind }) => kind === wanted);
  if (pull.state === "merged") return "ALREADY MERGED - there is nothing left to decide";
  if (pull.state === "closed") return "CLOSED - it was closed without being merged";
  if (has("conflict")) return "CANNOT MERGE - resolve the conflicts first";
  switch (priority) {
    case "P0":
      return `DO NOT APPROVE - ${has("check") ? "a check has failed" : "changes were requested"}`;
    case "P1":
      return "DO NOT APPROVE - issues from review are still open";
    case "P2":
      return has("approvals")
        ? "REVIEW REQUIRED - an approval is missing"
        : "NOT READY - something is still open";
    case "P3":
      return "READY TO APPROVE - nothing that is known blocks it";
  }
}

function nextSteps(state: PullState, blockers: Obstacle[], hasUnsure: boolean): string[] {
  const open = isOver(state) ? blockers.filter(({ move }) => move === "nobody") : blockers;
  const steps = [...new Set(open.map(({ cure }) => cure))];
  if (hasUnsure && !isOver(state)) steps.push("Read the comments that are worth a look.");
  if (blockers.length === 0)
    steps.push(state.reviewDecision === "approved" ? "Merge it." : "Approve it, or merge it.");
  return steps;
}

function withoutIgnored(reading: StateReading, { merge }: Weighing): StateReading {
  const { checks, requiredChecks = [] } = reading.state;
  if (!merge || !checks) return reading;
  const required = [...requiredChecks, ...merge.requiredChecks.map((name) => ({ name }))];
  const counted = checks.filter((check) => !isIgnored(check, merge.ignoreChecks, required));
  return { ...reading, state: { ...reading.state, checks: counted } };
}
