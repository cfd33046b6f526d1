import { type Colour, type Paint, paragraphs } from "../../../../app/output.ts";
import { MOVE_WORDS, oneLine, type Shown } from "../../../../app/views/status/shown.ts";
import type { Priority } from "../../../../domain/condition.ts";
import { signAt } from "../../../../domain/pull-sign.ts";
import { bullets, commentLines } from "./comments.ts";

const COLOURS: Record<Priority, Colour> = { P0: "red", P1: "red", P2: "yellow", P3: "green" };

/** A section with nothing to say is left out. The first one names all that is not known. */
export function statusText(report: Shown, paint: Paint): string[] {
  const section = (title: string, lines: string[], colour?: Colour) =>
    lines.length > 0 ? [paint(title, "bold"), ...lines.map((line) => paint(line, colour))] : [];
  const { pull, priority, recommendation, move, nextSteps } = report;
  const verdict = [recommendation, `Priority: ${priority}`, `Whose move: ${MOVE_WORDS[move]}`];
  const title = pull.number === undefined ? "PR ANALYSIS" : `PR ANALYSIS: ${signAt(pull.url)}${pull.number}`;
  return paragraphs(
    [paint(title, "bold"), ...aboutLines(report).map((line) => paint(line))],
    section("MERGE STATUS", mergeLines(report)),
    section("CI STATUS", checkLines(report)),
    section("REVIEW STATUS", reviewLines(report)),
    section("COMMENT ANALYSIS", commentLines(report)),
    section("CRITICAL ISSUES SUMMARY", blockerLines(report)),
    section("RECOMMENDATION", verdict, COLOURS[priority]),
    section(
      "SUGGESTED NEXT STEPS",
      nextSteps.map((step, index) => `${index + 1}. ${step}`),
    ),
  );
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

function mergeLines({ pull: { state = "open", draft }, conflicts }: Shown): string[] {
  if (state !== "open") return [`State: ${state}`];
  return [
    ...(draft ? ["State: open (draft)"] : []),
    ...(conflicts === "some" ? ["Conflicts: yes"] : []),
    ...(conflicts === "unknown" ? ["Conflicts: not yet computed"] : []),
  ];
}

function checkLines({ checks }: Shown): string[] {
  if (!checks) return [];
  if (checks.length === 0) return ["Checks: none has reported"];
  const tally = ["passed", "failed", "pending"]
    .map((word) => ({ word, amount: checks.filter(({ state }) => state === word).length }))
    .flatMap(({ word, amount }) => (amount > 0 ? `${amount} ${word}` : []));
  return [
    `Checks: ${tally.join(", ")}`,
    ...checks.filter(({ state }) => state !== "passed").map(({ name, state }) => `  - ${name}: ${state}`),
  ];
}

const DECISION_WORDS = {
  approved: "approved",
  "changes-requested": "changes requested",
  required: "an approval is required",
  "not-required": undefined,
  unknown: undefined,
};

function reviewLines({ reviewDecision = "unknown", stances }: Shown): string[] {
  const decision = DECISION_WORDS[reviewDecision];
  return [
    ...(decision ? [`Review decision: ${decision}`] : []),
    ...stances.map(({ login, state }) => `  - ${login}: ${state.replace("-", " ")}`),
  ];
}

function blockerLines({ blockers }: Shown): string[] {
  return blockers.flatMap(({ priority, kind, source, problems, url }) => [
    `[${priority}] ${kind}: ${source}${url ? ` (${url})` : ""}`,
    ...bullets(problems),
  ]);
}
