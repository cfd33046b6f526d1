import { guess } from "../../comments/guess/readers.ts";
import { loginOf } from "../../comments/speakers.ts";
import { mostUrgentFirst, nextOf, type Priority, type Unmet, unmet } from "../../domain/condition.ts";
import { isVerdictName } from "../../domain/own.ts";
import type { PullState, StateReading } from "../../domain/pull-state.ts";
import { stancesOf } from "../../domain/stances.ts";
import { quoteOf, readConversation, type StatusSettings, statementsFor } from "./comments.ts";
import { forgeConditions, isOver, notKnown } from "./forge-state.ts";
import { unseenGate } from "./own-review.ts";
import { type Blocker, cureIn, type Report } from "./report.ts";

export function assess(reading: StateReading, settings: StatusSettings): Report {
  const { state } = reading;
  const { analysis, said, published, knowsGate, unsure } = readConversation(reading, settings);
  const seen = forgeConditions(reading, settings.merge, said).flatMap(unmet);
  // Reeve does not edit its comment once the pull request is over. Only an objection stays of interest.
  const current = published.filter(({ isVerdict }) => isVerdict || !isOver(state));
  const isGateUnknown = !knowsGate && !isOver(state);
  const unseen = isGateUnknown ? unseenGate(reading) : [];
  const holds = withoutImplied([...withPublished(seen, current), ...unseen]);
  const blockers = holds.filter(isBlocker).sort(mostUrgentFirst);
  const priority = blockers[0]?.priority ?? "P3";
  const { number, title, url, draft, base, headBranch, author } = state.pull;
  return {
    pull: { number, title, url, state: state.pull.state, draft, base, headBranch, author: author?.login },
    priority,
    ready: priority === "P3",
    move: isOver(state) ? "nobody" : (nextOf(holds)?.move ?? "maintainer"),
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
    notKnown: [
      ...notKnown(reading),
      ...(isGateUnknown ? ["what Reeve's gate holds, if Reeve runs here"] : []),
    ],
    nextSteps: nextSteps(state, blockers, unsure.length > 0),
  };
}

/** The report with no model, which says so where that can matter. */
export function assessByWording(
  reading: StateReading,
  given: Omit<StatusSettings, "read">,
): Report & { notes: string[] } {
  const settings = { ...given, read: guess };
  const hasProse = statementsFor(reading, settings).some((statement) => statement.hasProse);
  const note = "No model read the comments, so this is a best guess from their wording.";
  return { ...assess(reading, settings), notes: hasProse ? [note] : [] };
}

const isBlocker = (hold: Unmet): hold is Blocker => hold.priority !== "P3";

/** Where both tell of one thing, Reeve knows better what lifts it: a failed check may only need an update. */
function withPublished(seen: Unmet[], published: Unmet[]): Unmet[] {
  const informed = seen.map((hold) => {
    const told = published.find(
      ({ isOnForge, source, state }) => isOnForge && source === hold.source && state === hold.state,
    );
    const { move, cure, order, isImplied } = told ?? hold;
    return { ...hold, move, cure, order, isImplied };
  });
  return [...informed, ...published.filter(({ isOnForge }) => !isOnForge)];
}

function withoutImplied(holds: Unmet[]): Unmet[] {
  const plain = holds.filter(({ isImplied }) => !isImplied);
  return plain.some(isBlocker) ? plain : holds;
}

/** Reeve's failed check only repeats its review, where that is listed too. */
function causes(blockers: Unmet[]): Unmet[] {
  const hasVerdict = blockers.some(({ isVerdict }) => isVerdict);
  return blockers.filter(({ kind, source }) => !(hasVerdict && kind === "check" && isVerdictName(source)));
}

function recommendationOf({ pull }: PullState, priority: Priority, blockers: Unmet[]): string {
  const has = (wanted: Unmet["kind"]) => causes(blockers).some(({ kind }) => kind === wanted);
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

function nextSteps(state: PullState, blockers: Unmet[], hasUnsure: boolean): string[] {
  const open = isOver(state) ? blockers.filter(({ move }) => move === "nobody") : causes(blockers);
  const steps = [...new Set(open.map(cureIn))];
  if (hasUnsure && !isOver(state)) steps.push("Read the comments that are worth a look.");
  if (blockers.length === 0)
    steps.push(state.reviewDecision === "approved" ? "Merge it." : "Approve it, or merge it.");
  return steps;
}
