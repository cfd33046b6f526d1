import { type Condition, cureOf, inWords } from "../../domain/condition.ts";
import { refOf } from "../../domain/pull-sign.ts";
import { type LogEntry, prunedNote } from "../../engine/log.ts";
import type { JobPlan } from "../../fixes/item.ts";
import type { IssueExplanation } from "../../issues/item.ts";
import type { Explanation } from "../../pulls/explain.ts";
import { describeUsage, lessonsLeftOut } from "../../review/wording.ts";
import { shortCommit } from "../../text/words.ts";
import { type Colour, type Paint, paragraphs, section } from "../output.ts";
import { findingsJson, findingsText, unsentText } from "./findings.ts";
import { actionText, entryJson } from "./log.ts";
import { FIX_VIEW, ISSUE_VIEW } from "./plans.ts";
import { proofJson, proofText } from "./proof.ts";
import { decisionText, findingText } from "./review.ts";
import { MOVE_WORDS } from "./status/shown.ts";

const STATE_COLOURS: Record<Condition["state"], Colour> = { pass: "green", wait: "yellow", block: "red" };

const indent = (lines: string[]) => lines.map((line) => `  ${line}`);

export const explanationText = (found: WithFix<Explanation | IssueExplanation>, paint: Paint) =>
  "pull" in found ? pullText(found, paint) : issueText(found, paint);

export const explanationJson = (found: WithFix<Explanation | IssueExplanation>) =>
  "pull" in found ? pullJson(found) : issueJson(found);

function pullText(explanation: WithFix<Explanation>, paint: Paint): string[] {
  const { pull, decision, reason, gate, closing } = explanation;
  const isOpen = pull.state === "open";
  const about = `${pull.state}, ${shortCommit(pull.head)} into ${pull.base}, by ${pull.author?.login ?? "a deleted account"}`;
  const move = isOpen ? [`Whose move: ${MOVE_WORDS[explanation.next.move]}`] : [];
  const dropped = explanation.dropped.flatMap(({ finding, reason }) => [
    ...findingText(finding, paint),
    `  ${paint(reason, "dim")}`,
  ]);
  return paragraphs(
    [`${paint(refOf(pull), "bold")} ${paint(pull.title)}`, paint(about, "dim")],
    [`Decision: ${decisionText(decision, paint)}. ${paint(reason)}`, ...move],
    findingsText(explanation, paint),
    proofText(explanation.proof, paint),
    section(paint, "Dropped findings", dropped),
    section(paint, "Lessons given to the review", lessonsText(explanation, paint)),
    unsentText(explanation, paint),
    section(paint, "Gate", isOpen ? conditionText(decision === "close" ? closing : gate, paint) : []),
    historyText(explanation, paint),
    fixText(explanation.fix, paint),
  );
}

function lessonsText({ lessons }: Explanation, paint: Paint): string[] {
  const { given = [], leftOut = 0 } = lessons ?? {};
  return [
    ...given.map(({ id, text }) => `${paint(id, "dim")} ${paint(text)}`),
    ...(leftOut > 0 ? [lessonsLeftOut(leftOut)] : []),
  ];
}

type WithFix<Found> = Found & { fix?: JobPlan | undefined };

const fixText = (fix: JobPlan | undefined, paint: Paint) =>
  section(paint, "Fix", fix ? paragraphs(FIX_VIEW.text(fix, paint), historyText(fix.record, paint)) : []);

const fixJson = (fix: JobPlan | undefined) => fix && { ...FIX_VIEW.json(fix), ...historyJson(fix.record) };

function issueText(explanation: WithFix<IssueExplanation>, paint: Paint): string[] {
  const { issue, fix } = explanation;
  return paragraphs(
    [`${paint(`#${issue.number}`, "bold")} ${paint(issue.title)}`],
    ISSUE_VIEW.text(explanation, paint),
    historyText(explanation, paint),
    fixText(fix, paint),
  );
}

type Past = Pick<Explanation, "log" | "usage" | "prunedOn">;

function historyText({ log, usage, prunedOn }: Past, paint: Paint): string[] {
  const entries = log.flatMap((entry) => entryText(entry, paint));
  return paragraphs(
    section(paint, "History", [...(prunedOn ? [paint(prunedNote(prunedOn))] : []), ...entries]),
    [`Model use in all: ${describeUsage(usage)}`],
  );
}

function conditionText(condition: Condition, paint: Paint): string[] {
  const { rule, state, parts = [] } = condition;
  // A group that is unmet only repeats the worst of its parts.
  const words = parts.length > 0 && state !== "pass" ? "" : `: ${paint(inWords(condition))}`;
  return [
    `${paint(state.padEnd(5), STATE_COLOURS[state])} ${paint(rule, "bold")}${words}`,
    ...indent(parts.flatMap((part) => conditionText(part, paint))),
  ];
}

function entryText(entry: LogEntry, paint: Paint): string[] {
  const when = [entry.at.replace(/\.\d+Z$/, "Z"), entry.commit && shortCommit(entry.commit)]
    .filter(Boolean)
    .join(" ");
  const details = [entry.reason, entry.detail, entry.usage && describeUsage(entry.usage)];
  return [
    `${paint(when, "dim")} ${actionText(entry, paint)}`,
    ...indent(details.flatMap((text) => (text ? [paint(text)] : []))),
  ];
}

function pullJson(explanation: WithFix<Explanation>) {
  const { pull, decision, reason, findings, gate } = explanation;
  return {
    number: pull.number,
    state: pull.state,
    head: pull.head,
    base: pull.base,
    decision,
    reason,
    findings,
    ...findingsJson(explanation),
    dropped: explanation.dropped,
    proof: proofJson(explanation.proof),
    lessons: explanation.lessons ?? { given: [], leftOut: 0 },
    move: pull.state === "open" ? explanation.next.move : "nobody",
    gate: conditionJson(gate),
    ...historyJson(explanation),
    fix: fixJson(explanation.fix),
  };
}

function conditionJson(condition: Condition): object {
  const node = { rule: condition.rule, state: condition.state, why: inWords(condition) };
  if (!("move" in condition)) return { ...node, parts: condition.parts?.map(conditionJson) };
  const { move, priority, url, until, isLiftedByApproval = false } = condition;
  return {
    ...node,
    move,
    priority,
    cure: cureOf(condition),
    url: url || undefined,
    until,
    isLiftedByApproval,
  };
}

function issueJson(explanation: WithFix<IssueExplanation>) {
  const { issue, fix } = explanation;
  return {
    number: issue.number,
    ...ISSUE_VIEW.json(explanation),
    ...historyJson(explanation),
    fix: fixJson(fix),
  };
}

function historyJson({ log, usage, prunedOn }: Past) {
  return { history: log.map(entryJson), usage, prunedOn };
}
