import { blocks, type Finding } from "../../domain/finding.ts";
import type { Proof } from "../../domain/proof.ts";
import type { Decision, Verdict } from "../../domain/verdict.ts";
import { testFor } from "../../proof/wording.ts";
import { DECISION_WORDS, describeUsage, placeOf } from "../../review/wording.ts";
import { count } from "../../text/words.ts";
import { type Colour, type Paint, paragraphs } from "../output.ts";
import { proofJson, proofText } from "./proof.ts";

export const HOW_TO_ADD_A_MODEL =
  "To add a model, set ANTHROPIC_API_KEY, OPENAI_API_KEY or GOOGLE_GENERATIVE_AI_API_KEY, or REEVE_MODEL and REEVE_MODEL_BASE_URL.";

const DECISION_COLOURS: Record<Decision, Colour> = {
  approve: "green",
  "request-changes": "red",
  close: "red",
  "needs-human": "yellow",
};

export function decisionText(decision: Decision, paint: Paint): string {
  return paint(DECISION_WORDS[decision], DECISION_COLOURS[decision]);
}

export function findingText(finding: Finding, paint: Paint, proof?: Proof): string[] {
  const mark = testFor(proof, finding) ? `  ${paint(`reproduced (${finding.id})`, "red")}` : "";
  const colour = finding.needsPerson ? "yellow" : blocks(finding) ? "red" : "dim";
  const weight = paint(finding.needsPerson ? "needs a person" : finding.severity, colour);
  return [
    `${weight}  ${paint(placeOf(finding), "bold")}  ${paint(finding.source, "dim")}${mark}`,
    `  ${paint(finding.message)}`,
    ...suggestionText(finding, paint),
  ];
}

function suggestionText({ quote, suggestion }: Finding, paint: Paint): string[] {
  if (quote === undefined || suggestion === undefined) return [];
  const signed = (code: string, sign: string, colour: Colour) =>
    code.split("\n").map((line) => `  ${paint(`${sign} ${line}`, colour)}`);
  return [...signed(quote, "-", "red"), ...signed(suggestion, "+", "green")];
}

export function reviewText(
  { decision, reason, category, findings, review, proof }: Verdict,
  paint: Paint,
): string[] {
  return paragraphs(
    review?.opinion?.summary ? [paint(review.opinion.summary)] : [],
    ...findings.map((finding) => findingText(finding, paint, proof)),
    proofText(proof, paint),
    (review?.unread ?? []).map(
      ({ path, reason }) =>
        `${paint("not read", "yellow")}  ${paint(`${path || "(other files)"}: ${reason}`)}`,
    ),
    [
      `Category: ${category}`,
      ...(review?.leftOut.length ? [`Left to the rules: ${count(review.leftOut.length, "file")}`] : []),
      ...(review?.dropped.length ? [`Dropped: ${count(review.dropped.length, "finding")} (see --json)`] : []),
      ...(review ? [`Panel: ${review.panel.join(", ")}`] : []),
      ...(review ? [`Model: ${paint(review.model)}, ${describeUsage(review.usage)}`] : []),
      `Decision: ${decisionText(decision, paint)}. ${paint(reason)}`,
    ],
  );
}

export function notSentText(paths: string[], paint: Paint): string[] {
  if (paths.length === 0) return [];
  return [
    ...paths.map((path) => `${paint("not sent", "yellow")}  ${paint(path)}`),
    "  Untracked, and not plainly source, tests or docs, so left to the rules. `git add` a file to have the model read it.",
    "",
  ];
}

export function reviewJson(
  { decision, reason, category, complete, findings, review, proof }: Verdict,
  notSent: string[] = [],
) {
  return {
    decision,
    reason,
    category,
    complete,
    findings,
    summary: review?.opinion?.summary ?? null,
    scope: review?.opinion?.scope ?? null,
    tests: review?.opinion?.tests ?? null,
    unread: review?.unread ?? [],
    leftOut: review?.leftOut ?? [],
    notSent,
    panel: review?.panel ?? [],
    dropped: review?.dropped ?? [],
    failure: review?.failure ? { kind: review.failure.kind, message: review.failure.message } : null,
    model: review?.model ?? null,
    usage: review?.usage ?? null,
    proof: proofJson(proof),
  };
}
