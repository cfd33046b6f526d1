import { block, type Condition, type Remedy, type Unmet, unmet, wait } from "../../domain/condition.ts";
import { isVerdictName } from "../../domain/own.ts";
import { isOwnJob, STANDARD_JOB } from "../../domain/own-job.ts";
import type { PullState, StateReading } from "../../domain/pull-state.ts";
import { isIgnored } from "../../domain/required-checks.ts";
import { resultOf, unreadChecks, unreported } from "../gate/checks.ts";
import { requiredChecks } from "../gate/ci.ts";
import { noConflicts, open } from "../gate/forge-state.ts";
import { APPROVAL_REQUIRED, REFUSED } from "../gate/protection.ts";
import type { StatusSettings } from "./comments.ts";

/** The gate's conditions on the forge's state, as far as the source knows it, around those that were `said`. */
export function forgeConditions(
  reading: StateReading,
  merge: StatusSettings["merge"],
  said: Unmet[],
): Condition[] {
  const { state: snapshot } = reading;
  // A forge stops working out conflicts once the pull request is over.
  const knowsConflicts = snapshot.conflicts === "some" || (snapshot.conflicts && !isOver(snapshot));
  return [
    open({ snapshot }),
    ...(knowsConflicts ? [noConflicts({ snapshot })] : []),
    ...checks(reading, merge),
    ...said,
    ...reviewDecision(snapshot, said),
    ...protection(reading),
  ];
}

/** The names of the checks that are running, or are required and have not reported. */
export function unfinishedChecks({ checks, requiredChecks = [] }: PullState): string[] {
  if (!checks) return [];
  const running = checks
    .filter(({ state, sharedBy }) => state === "pending" && !sharedBy)
    .map(({ name }) => name);
  return [...running, ...unreported(requiredChecks, checks).map(({ source }) => source)];
}

export function isOver({ pull }: PullState): boolean {
  return pull.state === "closed" || pull.state === "merged";
}

/** Reeve's check repeats its verdict, and its comment says whose move that is. */
const VERDICT: Remedy = {
  move: "maintainer",
  order: "last",
  cure: "See Reeve's review for what lifts its check.",
};

function checks({ state, source }: StateReading, merge: StatusSettings["merge"]): Unmet[] {
  if (!state.checks) return source === "file" ? [] : [unreadChecks(state)];
  const required = requiredChecks(state, merge);
  const counted = state.checks
    .filter((check) => !isIgnored(check, merge?.ignoreChecks ?? [], required))
    // GitHub cancels a run of Reeve's own job whenever a newer one is waiting.
    .filter((check) => !(isOwnJob(check, STANDARD_JOB) && check.state === "failed"));
  const absent = unreported(required, state.checks).map(
    (hold): Unmet => (isVerdictName(hold.source) ? { ...hold, move: "reeve", order: "last" } : hold),
  );
  const reported = counted.flatMap((check) =>
    unmet(resultOf(check)).map((hold) => (isVerdictName(check.name) ? { ...hold, ...VERDICT } : hold)),
  );
  return [...reported, ...absent];
}

function reviewDecision({ reviewDecision }: PullState, said: Unmet[]): Unmet[] {
  if (reviewDecision === "required")
    return [wait("reviews", "It lacks an approval that branch protection asks for.", APPROVAL_REQUIRED)];
  const isNamed = said.some(({ kind }) => kind === "changes-requested");
  if (reviewDecision !== "changes-requested" || isNamed) return [];
  const cure = "Make the requested changes, and ask for another review.";
  const remedy: Remedy = { move: "author", priority: "P0", kind: "changes-requested", cure };
  return [block("reviews", "A reviewer has requested changes.", remedy)];
}

function protection({ state, source }: StateReading): Unmet[] {
  const name = "branch protection";
  if (state.protection === "behind" && !isOver(state)) {
    const why = "Branch protection wants it up to date with the target branch.";
    return [block(name, why, { move: "author", cure: "Update the branch.", order: "last" })];
  }
  // Whatever else holds it is the likely reason for a refusal.
  const refused: Remedy = { ...REFUSED, isImplied: true };
  if (state.protection === "blocked") {
    const open = (state.threadResolution && state.threads?.filter(({ resolved }) => !resolved)) || [];
    if (open.length === 0)
      return [wait(name, "Branch protection refuses the merge, and does not say why.", refused)];
    const wants = state.threadResolution === "required" ? "wants" : "may want";
    const paths = [...new Set(open.map(({ path }) => path))].slice(0, 3).join(", ");
    const why = `Branch protection ${wants} every conversation resolved. Still open: ${open.length} (${paths}).`;
    return [wait(name, why, { move: "author", cure: "Resolve them, outdated ones too.", isImplied: true })];
  }
  const isUnread = source === "forge" && (!state.requiredChecks || state.reviewDecision === "unknown");
  return isUnread && state.protection !== "satisfied"
    ? [wait(name, "What branch protection asks for could not be read.", refused)]
    : [];
}

/** In words, what the source did not say. */
export function notKnown({ state, source }: StateReading): string[] {
  const known: [string, unknown][] = [
    ["whether it is open", state.pull.state],
    ["whether it is a draft", state.pull.draft],
    ["its author", state.pull.author],
    ["conflicts", state.conflicts],
    ["checks", state.checks],
    ["which checks are required", state.requiredChecks],
    ["reviews", state.reviews],
    ["whether approvals are required", state.reviewDecision === "unknown" ? undefined : state.reviewDecision],
    ["comments", state.comments],
    ["review threads", state.threads],
  ];
  const absent = known.filter(([, value]) => value === undefined).map(([what]) => what);
  return source === "file" && state.comments?.length ? [...absent, "when comments were edited"] : absent;
}
