import type { Colour, Paint } from "../../../../app/output.ts";
import { MOVE_WORDS, oneLine, type Shown } from "../../../../app/views/status/shown.ts";
import type { Priority } from "../../../../domain/condition.ts";
import { bullets, commentLines } from "./comments.ts";

const RULE = "-".repeat(80);
const NOT_KNOWN = "not known";
const COLOURS: Record<Priority, Colour> = { P0: "red", P1: "red", P2: "yellow", P3: "green" };
const CONFLICT_WORDS = { none: "none", some: "yes", unknown: "not yet computed" };

export function statusText(report: Shown, paint: Paint): string[] {
  const section = (title: string, lines: string[], colour?: Colour) => [
    paint(RULE, "dim"),
    paint(title, "bold"),
    paint(RULE, "dim"),
    ...lines.map((line) => paint(line, colour)),
    "",
  ];
  const { pull, priority, recommendation, move, nextSteps } = report;
  const verdict = [recommendation, `Priority: ${priority}`, `Whose move: ${MOVE_WORDS[move]}`];
  return [
    ...section(
      `PR ANALYSIS: ${pull.number === undefined ? "(number not known)" : `#${pull.number}`}`,
      aboutLines(report),
    ),
    ...section("MERGE STATUS", mergeLines(report)),
    ...section("CI STATUS", checkLines(report)),
    ...section("REVIEW STATUS", reviewLines(report)),
    ...section("COMMENT ANALYSIS", commentLines(report)),
    ...section("CRITICAL ISSUES SUMMARY", blockerLines(report)),
    ...section("RECOMMENDATION", verdict, COLOURS[priority]),
    ...section(
      "SUGGESTED NEXT STEPS",
      nextSteps.map((step, index) => `${index + 1}. ${step}`),
    ),
  ].slice(0, -1);
}

function aboutLines({ pull, notKnown }: Shown): string[] {
  const facts = {
    Title: pull.title && oneLine(pull.title, 300),
    Author: pull.author,
    Branch: pull.headBranch && pull.base && `${pull.headBranch} -> ${pull.base}`,
    URL: pull.url,
    "Not known": notKnown.join("; "),
  };
  return Object.entries(facts).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
}

function mergeLines({ pull, conflicts }: Shown): string[] {
  return [
    `State: ${pull.state ?? NOT_KNOWN}${pull.draft ? " (draft)" : ""}`,
    `Conflicts: ${conflicts ? CONFLICT_WORDS[conflicts] : NOT_KNOWN}`,
  ];
}

function checkLines({ checks }: Shown): string[] {
  if (!checks) return [`Checks: ${NOT_KNOWN}`];
  if (checks.length === 0) return ["Checks: none has reported"];
  const tally = ["passed", "failed", "pending"]
    .map((word) => ({ word, amount: checks.filter(({ state }) => state === word).length }))
    .flatMap(({ word, amount }) => (amount > 0 ? `${amount} ${word}` : []));
  return [
    `Checks: ${tally.join(", ")}`,
    ...checks.filter(({ state }) => state !== "passed").map(({ name, state }) => `  - ${name}: ${state}`),
  ];
}

function reviewLines({ reviewDecision = "unknown", stances }: Shown): string[] {
  const decisions = {
    approved: "approved",
    "changes-requested": "changes requested",
    required: "an approval is required",
    "not-required": "no approval is required",
    unknown: NOT_KNOWN,
  };
  return [
    `Review decision: ${decisions[reviewDecision]}`,
    ...stances.map(({ login, state }) => `  - ${login}: ${state.replace("-", " ")}`),
  ];
}

function blockerLines({ blockers }: Shown): string[] {
  if (blockers.length === 0) return ["None"];
  return blockers.flatMap(({ priority, kind, source, problems, url }) => [
    `[${priority}] ${kind}: ${source}${url ? ` (${url})` : ""}`,
    ...bullets(problems),
  ]);
}
