import type { Annotation, CheckReport } from "../adapters/forge/port.ts";
import { blocks } from "../domain/finding.ts";
import { isOwnCheck, VERDICT_CHECK } from "../domain/own.ts";
import type { Check } from "../domain/pull.ts";
import type { Decision } from "../domain/verdict.ts";
import { inlineText } from "../text/markdown-safe.ts";
import { clip } from "../text/words.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import { isObjection } from "./reviews.ts";
import { type Standing, standingOf } from "./standing.ts";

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
const PASSING_HOLDS: Standing["hold"][] = ["draft", "unreadable", "policy"];
const READS_BACK_AS: Record<CheckReport["state"], Check["state"]> = {
  success: "passed",
  pending: "pending",
  failure: "failed",
  "action-required": "failed",
};

export function checkEffects(facts: PullFacts, standing: Standing): Effect[] {
  const report = sharedReport(facts, standing);
  const posted = facts.snapshot.checks?.find((check) => isOwnCheck(check, facts.identity));
  const isCurrent = facts.snapshot.checks ? readsAs(posted, report) : wasLastPublished(facts, report);
  // While work is due, only a stale pass has to go: anything else already holds the merge.
  const canWait = standing.due && facts.snapshot.checks && posted?.state !== "passed";
  return isCurrent || canWait || (!withholds(report.summary) && isTraceNeeded(facts, standing, posted))
    ? []
    : [{ kind: "check", head: facts.pull.head, report, reason: report.summary }];
}

const TWIN_PREFIX = /^Pull request (\d+): /;

const withholds = (summary: string) =>
  [CHANGES_REQUESTED, TO_CLOSE, FOR_A_MAINTAINER].some((words) =>
    summary.replace(TWIN_PREFIX, "").startsWith(words),
  );

/** The number of the pull request that a posted check objects to. */
function objectedTo(posted: Check | undefined, { pull }: PullFacts): number | undefined {
  if (!posted || posted.state === "passed" || !withholds(posted.summary)) return undefined;
  return Number(TWIN_PREFIX.exec(posted.summary)?.[1] ?? pull.number);
}

/** Were the store lost, the check would be the only trace of an objection. A wait that will pass leaves it. */
function isTraceNeeded(facts: PullFacts, standing: Standing, posted: Check | undefined): boolean {
  const number = objectedTo(posted, facts);
  if (number === facts.pull.number) return PASSING_HOLDS.includes(standing.hold);
  const twin = facts.twins.find(({ pull }) => pull.number === number);
  return twin !== undefined && standingOf(twin, facts).due !== undefined;
}

/**
 * The check is never read back as a pass. But one that withholds approval, with nothing in the record
 * to account for it, betrays a store that was lost or put back to an older state.
 */
export function showsLostObjection(facts: PullFacts): boolean {
  const { snapshot, identity, record, pull } = facts;
  const posted = snapshot.checks?.find((check) => isOwnCheck(check, identity));
  if (!posted || objectedTo(posted, facts) !== pull.number) return false;
  const { decided, inspection, log, reviews } = record;
  const isAccountedFor =
    log.some(
      ({ key, commit, reason }) =>
        key.startsWith("check:") && commit === pull.head && reason === posted.summary,
    ) ||
    (decided?.subject.head === pull.head && ["request-changes", "close"].includes(decided.decision)) ||
    reviews.some((entry) => entry.code === inspection?.code && isObjection(entry));
  return !isAccountedFor;
}

/** Such a check is the only trace of the objection, so it goes into the record before it is replaced. */
export function contestToNote(facts: PullFacts, standing: Standing): Effect | undefined {
  const { head } = facts.pull;
  const isTraceKept = standing.due || withholds(summaryOf(standing));
  if (facts.record.contested === head || isTraceKept || !showsLostObjection(facts)) return undefined;
  return {
    kind: "note",
    fields: { contested: head },
    reason: "The check objects, and the record does not say why.",
  };
}

/** A merge queue tests a commit of its own making, and waits for each required check on that. */
export function groupCheckEffects(facts: PullFacts, standing: Standing): Effect[] {
  const { groupCommit, groupChecks } = facts.snapshot.queue.entry ?? {};
  if (!groupCommit) return [];
  const report = sharedReport(facts, standing);
  const posted = groupChecks?.find((check) => isOwnCheck(check, facts.identity));
  return readsAs(posted, report)
    ? []
    : [{ kind: "group-check", head: groupCommit, report, reason: report.summary }];
}

function readsAs(posted: Check | undefined, report: CheckReport): boolean {
  return posted?.state === READS_BACK_AS[report.state] && posted.summary === report.summary;
}

/** A token may write statuses and be unable to read checks. The log then says what was sent. */
function wasLastPublished({ record, pull }: PullFacts, report: CheckReport): boolean {
  const last = record.log.findLast(({ key }) => key.startsWith("check:"));
  return last?.outcome === "done" && last.commit === pull.head && last.reason === report.summary;
}

/** A check belongs to a commit, so all pull requests with that head must work out the same report. */
function sharedReport(facts: PullFacts, own: Standing): CheckReport {
  const reportOf = (standing: Standing, { number, url }: PullFacts["pull"]) => {
    const state = standing.hold === "policy" ? "action-required" : STATES[standing.decision];
    // Why a twin waits is known only during its own visit, so the shared words leave it out.
    const shared = `Pull request ${number}: ${state === "pending" ? "Not approved yet." : summaryOf(standing)}`;
    const summary = clip(facts.twins.length > 0 ? shared : summaryOf(standing), 140);
    return {
      number,
      name: VERDICT_CHECK,
      state,
      summary,
      details: inlineText(standing.reason),
      url,
      annotations: annotationsOf(standing),
    };
  };
  const mine = reportOf(own, facts.pull);
  const [worst = mine] = [
    mine,
    ...facts.twins.map((twin) => reportOf(standingOf(twin, facts), twin.pull)),
  ].sort(
    (one, other) =>
      WORST_FIRST.indexOf(one.state) - WORST_FIRST.indexOf(other.state) || one.number - other.number,
  );
  const { number: _, ...report } = worst;
  return report;
}

function annotationsOf({ verdict, override }: Standing): Annotation[] {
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
function summaryOf({ decision, reason, hold, due, verdict, override, setback }: Standing): string {
  if (hold === "policy") return "The policy file is broken, so automation has stopped.";
  if (hold === "unreadable") return "Not reviewed: the change could not be read.";
  if (override || hold || (due && !verdict?.review)) return reason;
  if (decision === "approve") return "Approved.";
  if (decision === "request-changes") return `${CHANGES_REQUESTED} ${reason}`;
  if (decision === "close") return `${TO_CLOSE} The comment says why.`;
  if (setback?.kind === "budget") return "Not reviewed: the budget is spent.";
  return setback ? `Not reviewed: the model call failed (${setback.kind}).` : FOR_A_MAINTAINER;
}
