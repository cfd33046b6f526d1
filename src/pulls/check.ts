import type { Annotation, CheckReport } from "../adapters/forge/port.ts";
import { blocks } from "../domain/finding.ts";
import { isOwnCheck, VERDICT_CHECK } from "../domain/own.ts";
import type { Check } from "../domain/pull.ts";
import type { Decision } from "../domain/verdict.ts";
import { inlineText } from "../text/markdown-safe.ts";
import { clip } from "../text/words.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import { type ReviewState, reviewStateOf } from "./review-state.ts";
import { isObjection } from "./reviews.ts";

const STATES: Record<Decision, CheckReport["state"]> = {
  approve: "success",
  "needs-human": "pending",
  "request-changes": "failure",
  close: "action-required",
};
const CHANGES_REQUESTED = "Changes requested:";
const TO_CLOSE = "The verdict is to close it.";
const FOR_A_MAINTAINER = "Waiting for a maintainer's decision.";
const WORST_FIRST: CheckReport["state"][] = ["action-required", "failure", "pending", "success"];
const PASSING_HOLDS: ReviewState["hold"][] = ["draft", "unreadable", "policy"];
const READS_BACK_AS: Record<CheckReport["state"], Check["state"]> = {
  success: "passed",
  pending: "pending",
  failure: "failed",
  "action-required": "failed",
};

export function checkEffects(facts: PullFacts, reviewState: ReviewState): Effect[] {
  const report = sharedReport(facts, reviewState);
  const posted = facts.snapshot.checks?.find((check) => isOwnCheck(check, facts.identity));
  const isCurrent = facts.snapshot.checks ? readsAs(posted, report) : wasLastPublished(facts, report);
  // While work is due, only a stale pass has to go: anything else already holds the merge.
  const canWait = reviewState.due && facts.snapshot.checks && posted?.state !== "passed";
  return isCurrent || canWait || (!withholds(report.summary) && isTraceNeeded(facts, reviewState, posted))
    ? []
    : [{ kind: "check", head: facts.pull.head, report, reason: report.summary }];
}

const NUMBER_PREFIX = /^Pull request (\d+): /;

/** Whether a check with this summary reads back as an objection. These words are a format: older checks have them. */
const withholds = (summary: string) =>
  [CHANGES_REQUESTED, TO_CLOSE, FOR_A_MAINTAINER].some((words) =>
    summary.replace(NUMBER_PREFIX, "").startsWith(words),
  );

/** The number of the pull request that a posted check objects to. */
function objectedTo(posted: Check | undefined, { pull }: PullFacts): number | undefined {
  if (!posted || posted.state === "passed" || !withholds(posted.summary)) return undefined;
  return Number(NUMBER_PREFIX.exec(posted.summary)?.[1] ?? pull.number);
}

/** Were the store lost, the check would be the only trace of an objection. A wait that will pass leaves it. */
function isTraceNeeded(facts: PullFacts, reviewState: ReviewState, posted: Check | undefined): boolean {
  const number = objectedTo(posted, facts);
  if (number === facts.pull.number) return PASSING_HOLDS.includes(reviewState.hold);
  const other = facts.sameHead.find(({ pull }) => pull.number === number);
  return other !== undefined && reviewStateOf(other, facts).due !== undefined;
}

/**
 * The check is never read back as a pass. But one that withholds approval, with nothing in the record
 * to account for it, betrays a store that was lost or put back to an older state.
 */
export function showsLostObjection(facts: PullFacts): boolean {
  const { snapshot, identity, record, pull } = facts;
  const posted = snapshot.checks?.find((check) => isOwnCheck(check, identity));
  if (!posted || objectedTo(posted, facts) !== pull.number) return false;
  const { decided, inspection, attempts, reviews } = record;
  const isAccountedFor =
    attempts.checks.some(({ commit, summary }) => commit === pull.head && summary === posted.summary) ||
    (decided?.subject.head === pull.head && ["request-changes", "close"].includes(decided.decision)) ||
    reviews.some((entry) => entry.code === inspection?.code && isObjection(entry));
  return !isAccountedFor;
}

/** Such a check is the only trace of the objection, so it goes into the record before it is replaced. */
export function contestToNote(facts: PullFacts, reviewState: ReviewState): Effect | undefined {
  const { head } = facts.pull;
  const isTraceKept = reviewState.due || withholds(summaryOf(reviewState));
  if (facts.record.contested === head || isTraceKept || !showsLostObjection(facts)) return undefined;
  return {
    kind: "note",
    fields: { contested: head },
    reason: "The check objects, and the record does not say why.",
  };
}

/** A merge queue tests a commit of its own making, and waits for each required check on that. */
export function groupCheckEffects(facts: PullFacts, reviewState: ReviewState): Effect[] {
  const { groupCommit, groupChecks } = facts.snapshot.queue.entry ?? {};
  if (!groupCommit) return [];
  const report = sharedReport(facts, reviewState);
  const posted = groupChecks?.find((check) => isOwnCheck(check, facts.identity));
  return readsAs(posted, report)
    ? []
    : [{ kind: "group-check", head: groupCommit, report, reason: report.summary }];
}

function readsAs(posted: Check | undefined, report: CheckReport): boolean {
  return posted?.state === READS_BACK_AS[report.state] && posted.summary === report.summary;
}

/** A token may write statuses and be unable to read checks. The record then says what was sent. */
function wasLastPublished({ record, pull }: PullFacts, report: CheckReport): boolean {
  const last = record.attempts.checks.at(-1);
  return last?.isPublished === true && last.commit === pull.head && last.summary === report.summary;
}

/** A check belongs to a commit, so all pull requests with that head must work out the same report. */
function sharedReport(facts: PullFacts, own: ReviewState): CheckReport {
  const reportOf = (reviewState: ReviewState, { number, url }: PullFacts["pull"]) => {
    const state = reviewState.hold === "policy" ? "action-required" : STATES[reviewState.decision];
    // Why another one waits is known only during its own visit, so the shared words leave it out.
    const shared = `Pull request ${number}: ${state === "pending" ? "Not approved yet." : summaryOf(reviewState)}`;
    const summary = clip(facts.sameHead.length > 0 ? shared : summaryOf(reviewState), 140);
    return {
      number,
      name: VERDICT_CHECK,
      state,
      summary,
      details: inlineText(reviewState.reason),
      url,
      annotations: annotationsOf(reviewState),
    };
  };
  const mine = reportOf(own, facts.pull);
  const [worst = mine] = [
    mine,
    ...facts.sameHead.map((other) => reportOf(reviewStateOf(other, facts), other.pull)),
  ].sort(
    (one, other) =>
      WORST_FIRST.indexOf(one.state) - WORST_FIRST.indexOf(other.state) || one.number - other.number,
  );
  const { number: _, ...report } = worst;
  return report;
}

function annotationsOf({ verdict, override }: ReviewState): Annotation[] {
  const placed = override ? [] : (verdict?.findings ?? []).filter(({ path }) => path);
  return placed.map((finding) => ({
    path: finding.path,
    line: finding.line,
    endLine: finding.anchor?.endLine ?? finding.line,
    level: blocks(finding) ? "failure" : finding.severity === "nit" ? "notice" : "warning",
    title: `${finding.severity} (${finding.source})`,
    message: finding.message,
  }));
}

/** Reeve's own words only: a status is no place for a model's or a stranger's text. */
function summaryOf({ decision, reason, hold, due, verdict, override, setback }: ReviewState): string {
  if (hold === "policy") return "The policy file is broken, so automation has stopped.";
  if (hold === "unreadable") return "Not reviewed: the change could not be read.";
  if (override || hold || (due && !verdict?.review)) return reason;
  if (decision === "approve") return "Approved.";
  if (decision === "request-changes") return `${CHANGES_REQUESTED} ${reason}`;
  if (decision === "close") return `${TO_CLOSE} The comment says why.`;
  if (setback?.kind === "budget") return "Not reviewed: the budget is spent.";
  return setback ? `Not reviewed: the model call failed (${setback.kind}).` : FOR_A_MAINTAINER;
}
