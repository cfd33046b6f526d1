// Reeve's check is a view of the `approved` conditions of all open pull requests with one head.

import type { Annotation, CheckReport } from "../adapters/forge/port.ts";
import { type Remedy, unmet } from "../domain/condition.ts";
import { blocks } from "../domain/finding.ts";
import { isOwnCheck, VERDICT_CHECK } from "../domain/own.ts";
import { messageInNewFile } from "../domain/place.ts";
import type { Check } from "../domain/pull.ts";
import { inlineText } from "../text/markdown-safe.ts";
import { clip } from "../text/words.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import type { Approval, Judgement } from "./judgement.ts";
import type { ReviewState } from "./review-state.ts";
import { isObjection } from "./reviews.ts";

type Approvals = Judgement["approvals"];

const CHANGES_REQUESTED = "Changes requested:";
const TO_CLOSE = "The verdict is to close it.";
const FOR_A_MAINTAINER = "Waiting for a maintainer's decision.";
const WORST_FIRST: CheckReport["state"][] = ["action-required", "failure", "pending", "success"];
const PASSING_NEEDS: Remedy["needs"][] = ["undraft", "diff", "policy"];
const READS_BACK_AS: Record<CheckReport["state"], Check["state"]> = {
  success: "passed",
  pending: "pending",
  failure: "failed",
  "action-required": "failed",
};

export function checkEffects(facts: PullFacts, { reviewState, approvals }: Judgement): Effect[] {
  const report = sharedReport(approvals);
  const posted = facts.snapshot.checks?.find((check) => isOwnCheck(check, facts.identity));
  const isCurrent = facts.snapshot.checks ? readsAs(posted, report) : wasLastPublished(facts, report);
  // While work is due, only a stale pass has to go: anything else already holds the merge.
  const canWait = reviewState.due && facts.snapshot.checks && posted?.state !== "passed";
  return isCurrent || canWait || (!withholds(report.summary) && isTraceNeeded(facts, approvals, posted))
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
function isTraceNeeded(facts: PullFacts, [own, ...others]: Approvals, posted: Check | undefined): boolean {
  const number = objectedTo(posted, facts);
  if (number === own.pull.number) return PASSING_NEEDS.includes(needOf(own));
  return others.some(({ pull, reviewState }) => pull.number === number && reviewState.due);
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
export function contestToNote(facts: PullFacts, { approvals: [own] }: Judgement): Effect | undefined {
  const { head } = facts.pull;
  const isTraceKept = own.reviewState.due || withholds(summaryOf(own));
  if (facts.record.contested === head || isTraceKept || !showsLostObjection(facts)) return undefined;
  return {
    kind: "note",
    fields: { contested: head },
    reason: "The check objects, and the record does not say why.",
  };
}

/** A merge queue tests a commit of its own making, and waits for each required check on that. */
export function groupCheckEffects(facts: PullFacts, { approvals }: Judgement): Effect[] {
  const { groupCommit, groupChecks } = facts.snapshot.queue.entry ?? {};
  if (!groupCommit) return [];
  const report = sharedReport(approvals);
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
function sharedReport([own, ...others]: Approvals): CheckReport {
  const rank = (approval: Approval) => WORST_FIRST.indexOf(stateOf(approval));
  const [worst = own] = [own, ...others].sort(
    (one, other) => rank(one) - rank(other) || one.pull.number - other.pull.number,
  );
  const state = stateOf(worst);
  // Why another one waits is known only during its own visit, so the shared words leave it out.
  const shared = `Pull request ${worst.pull.number}: ${state === "pending" ? "Not approved yet." : summaryOf(worst)}`;
  return {
    name: VERDICT_CHECK,
    state,
    summary: clip(others.length > 0 ? shared : summaryOf(worst), 140),
    details: inlineText(worst.reviewState.reason),
    url: worst.pull.url,
    annotations: annotationsOf(worst.reviewState),
  };
}

const needOf = ({ condition }: Approval) => unmet(condition)[0]?.needs;

function stateOf(approval: Approval): CheckReport["state"] {
  const { condition, reviewState } = approval;
  if (condition.state === "pass") return "success";
  if (needOf(approval) === "policy" || reviewState.decision === "close") return "action-required";
  return condition.state === "block" ? "failure" : "pending";
}

function annotationsOf({ verdict, override }: ReviewState): Annotation[] {
  const placed = override ? [] : (verdict?.findings ?? []).filter(({ path }) => path);
  return placed.map((finding) => ({
    path: finding.path,
    line: finding.line,
    endLine: finding.anchor?.endLine ?? finding.line,
    level: blocks(finding) ? "failure" : finding.severity === "nit" ? "notice" : "warning",
    title: `${finding.severity}, ${blocks(finding) ? "must be fixed" : "optional"}`,
    message: messageInNewFile(finding),
  }));
}

/** Reeve's own words only: a status is no place for a model's or a stranger's text. */
function summaryOf(approval: Approval): string {
  const { decision, reason, due, verdict, override, setback } = approval.reviewState;
  const needs = needOf(approval);
  if (needs === "policy") return "The policy file is broken, so automation has stopped.";
  if (needs === "diff") return "Not reviewed: the change could not be read.";
  if (override || needs || (due && !verdict?.review)) return reason;
  if (decision === "approve") return "Approved.";
  if (decision === "request-changes") return `${CHANGES_REQUESTED} ${reason}`;
  if (decision === "close") return `${TO_CLOSE} The comment says why.`;
  if (setback?.kind === "budget") return "Not reviewed: the budget is spent.";
  return setback ? `Not reviewed: the model call failed (${setback.kind}).` : FOR_A_MAINTAINER;
}
