import { type Condition, cureOf, inWords } from "../../domain/condition.ts";
import type { LogEntry } from "../../engine/log.ts";
import type { FixPlan } from "../../fixes/item.ts";
import type { IssueExplanation } from "../../issues/item.ts";
import type { Explanation } from "../../pulls/explain.ts";
import { describeUsage } from "../../review/wording.ts";
import { shortCommit } from "../../text/words.ts";
import type { Colour, Paint } from "../output.ts";
import { actionText, entryJson } from "./log.ts";
import { FIX_VIEW, ISSUE_VIEW } from "./plans.ts";
import { decisionText, findingText } from "./review.ts";
import { MOVE_WORDS } from "./status/shown.ts";

const STATE_COLOURS: Record<Condition["state"], Colour> = { pass: "green", wait: "yellow", block: "red" };

const indent = (lines: string[]) => lines.map((line) => `  ${line}`);

export const explanationText = (found: Explanation | WithFix, paint: Paint) =>
  "pull" in found ? pullText(found, paint) : issueText(found, paint);

export const explanationJson = (found: Explanation | WithFix) =>
  "pull" in found ? pullJson(found) : issueJson(found);

function pullText(explanation: Explanation, paint: Paint): string[] {
  const { pull, decision, reason, findings, gate, closing } = explanation;
  const gates = decision === "close" ? [closing] : [gate];
  return [
    `${paint(`#${pull.number}`, "bold")} ${paint(pull.title)}`,
    paint(
      `${pull.state}, ${shortCommit(pull.head)} into ${pull.base}, by ${pull.author?.login ?? "a deleted account"}`,
      "dim",
    ),
    "",
    `Decision: ${decisionText(decision, paint)}. ${paint(reason)}`,
    ...(pull.state === "open" ? [`Whose move: ${MOVE_WORDS[explanation.next.move]}`] : []),
    ...section(
      paint,
      "Findings",
      findings.flatMap((finding) => findingText(finding, paint)),
    ),
    ...section(
      paint,
      "Dropped findings",
      explanation.dropped.flatMap(({ finding, reason }) => [
        ...findingText(finding, paint),
        `  ${paint(reason, "dim")}`,
      ]),
    ),
    ...section(
      paint,
      "Gate",
      pull.state === "open" ? gates.flatMap((root) => conditionText(root, paint)) : [],
    ),
    ...historyText(explanation, paint),
  ];
}

type WithFix = IssueExplanation & { fix?: FixPlan | undefined };

function issueText(explanation: WithFix, paint: Paint): string[] {
  const { issue, fix } = explanation;
  return [
    `${paint(`#${issue.number}`, "bold")} ${paint(issue.title)}`,
    "",
    ...ISSUE_VIEW.text(explanation, paint),
    ...historyText(explanation, paint),
    ...section(paint, "Fix", fix ? [...FIX_VIEW.text(fix, paint), ...historyText(fix.record, paint)] : []),
  ];
}

function section(paint: Paint, title: string, lines: string[]): string[] {
  return lines.length > 0 ? ["", paint(title, "bold"), ...indent(lines)] : [];
}

function historyText({ log, usage }: Pick<Explanation, "log" | "usage">, paint: Paint): string[] {
  return [
    ...section(
      paint,
      "History",
      log.flatMap((entry) => entryText(entry, paint)),
    ),
    "",
    `Model use in all: ${describeUsage(usage)}`,
  ];
}

function conditionText(condition: Condition, paint: Paint): string[] {
  const { rule, state, parts = [] } = condition;
  return [
    `${paint(state.padEnd(5), STATE_COLOURS[state])} ${paint(rule, "bold")}: ${paint(inWords(condition))}`,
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

function pullJson(explanation: Explanation) {
  const { pull, decision, reason, findings, gate } = explanation;
  return {
    number: pull.number,
    state: pull.state,
    head: pull.head,
    base: pull.base,
    decision,
    reason,
    findings,
    dropped: explanation.dropped,
    move: pull.state === "open" ? explanation.next.move : "nobody",
    gate: conditionJson(gate),
    ...historyJson(explanation),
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

function issueJson(explanation: WithFix) {
  const { issue, fix } = explanation;
  return {
    number: issue.number,
    ...ISSUE_VIEW.json(explanation),
    ...historyJson(explanation),
    fix: fix && { ...FIX_VIEW.json(fix), ...historyJson(fix.record) },
  };
}

function historyJson({ log, usage }: Pick<Explanation, "log" | "usage">) {
  return { history: log.map(entryJson), usage };
}
