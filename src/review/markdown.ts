import { blocks, type Finding } from "../domain/finding.ts";
import { removalText } from "../domain/place.ts";
import type { WrittenTest } from "../domain/proof.ts";
import type { SkippedFile } from "../domain/review.ts";
import type { Decision, Verdict } from "../domain/verdict.ts";
import { proofSections, reproducedBlock, testFor } from "../proof/wording.ts";
import { blockText, codeSpan, inlineText } from "../text/markdown-safe.ts";
import { clip, count } from "../text/words.ts";
import { MISSING_TESTS } from "./verdict.ts";
import { DECISION_WORDS, describeUsage, placeOf } from "./wording.ts";

/** With the rest of the comment, these stay under GitHub's 65,536 characters. */
const BUDGET = { blocking: 24_000, other: 10_000, files: 4_000 };

const NOT_REVIEWED = "not reviewed";

/** A verdict that stands alone, with no pull request around it. */
export function renderReview(verdict: Verdict): string {
  const { holding, rest } = findingSections(verdict);
  return [
    summaryOf(verdict),
    sixParts(verdict.decision, verdict),
    inlineText(verdict.reason, 1_000),
    ...holding,
    ...proofSections(verdict.proof),
    ...rest,
    usageLine(verdict),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export const summaryOf = (verdict: Verdict | undefined) =>
  inlineText(verdict?.review?.opinion?.summary ?? "", 1_000);

export const usageLine = ({ review }: Verdict) =>
  review?.opinion ? `<sub>${codeSpan(review.model)}: ${describeUsage(review.usage)}</sub>` : "";

/** Paragraphs, some of them empty: what stands in the way of an approval, and the rest, folded. */
export function findingSections(verdict: Verdict | undefined): { holding: string[]; rest: string[] } {
  const findings = verdict?.findings ?? [];
  const holding = findings.filter((finding) => blocks(finding) || finding.needsPerson);
  const others = findings.filter((finding) => !blocks(finding) && !finding.needsPerson);
  const { unread = [], leftOut = [] } = verdict?.review ?? {};
  const { fixed = [], stillOpen = [] } = verdict?.progress ?? {};
  const isFollowUp = fixed.length + stillOpen.length > 0;
  const line = (finding: Finding) =>
    findingLine(
      finding,
      isFollowUp ? (stillOpen.includes(finding.id) ? "still open" : "new") : undefined,
      testFor(verdict?.proof, finding) !== undefined,
    );
  const open = findings.filter(({ id }) => stillOpen.includes(id)).length;
  const progress = Object.entries({ fixed: fixed.length, "still open": open, new: findings.length - open })
    .filter(([, amount]) => amount > 0)
    .map(([word, amount]) => `${amount} ${word}`)
    .join(", ");
  return {
    holding: [
      isFollowUp && progress ? `Since the last review: ${progress}.` : "",
      list(holding.map(line), BUDGET.blocking),
      unread.length > 0 ? `**Not read:**\n${list(unread.map(fileLine), BUDGET.files)}` : "",
    ],
    rest: [
      folded(count(others.length, "optional suggestion"), others.map(line), BUDGET.other),
      folded(`${fixed.length} fixed`, fixed.map(fixedLine), BUDGET.files),
      folded(`${count(leftOut.length, "file")} that the model skipped`, leftOut.map(fileLine), BUDGET.files),
    ],
  };
}

/** Other tools parse these six lines, so their wording is fixed. Reeve never reads them back. */
export function sixParts(decision: Decision, verdict: Verdict | undefined): string {
  const opinion = verdict?.review?.opinion;
  const holding = (verdict?.findings ?? []).filter(blocks);
  const isSecurity = ({ source }: Finding) =>
    source.startsWith("rule:") || /^model:(security|intent)$/.test(source);
  const { read = [], leftOut = [] } = verdict?.review ?? {};
  // A review is complete without the files that it may leave out, and still says nothing of them.
  const isAllRead = verdict?.complete && leftOut.length === 0;
  const isNoneRead = !opinion || (leftOut.length > 0 && read.length === 0);
  const clean = (word: string) => (isAllRead ? word : isNoneRead ? NOT_REVIEWED : "partly reviewed");
  const hasQualityIssue = holding.some(
    (finding) => !isSecurity(finding) && !/^model:(tests|scope)$/.test(finding.source),
  );
  return [
    `1. **Classification:** ${verdict ? verdict.category.replace("bugfix", "bug fix") : NOT_REVIEWED}`,
    `2. **Scope verdict:** ${opinion?.scope.replaceAll("-", " ") ?? NOT_REVIEWED}`,
    `3. **Code quality:** ${hasQualityIssue ? "issues found" : clean("pass")}`,
    `4. **Security:** ${holding.some(isSecurity) ? "concerns" : clean("clear")}`,
    `5. **Tests:** ${testsIn(verdict)}`,
    `6. **Decision:** ${DECISION_WORDS[decision]}`,
  ].join("\n");
}

function testsIn(verdict: Verdict | undefined): string {
  const said = verdict?.review?.opinion?.tests;
  if (!said) return NOT_REVIEWED;
  const why = verdict.review?.opinion?.whyUntested;
  if (why) return `not needed, as a test is impractical: ${inlineText(why, 300)}`;
  const isDisputed = verdict.findings.some(
    ({ source }) => source === "model:tests" || source === MISSING_TESTS,
  );
  return `${said.replace("-", " ")}${isDisputed && said !== "missing" ? ", apart from what is noted about tests" : ""}`;
}

/** A rule is named as the policy names it. Of the model's aspects, only these add to what a message says. */
function originOf({ source }: Finding): string | undefined {
  if (source.startsWith("rule:")) return `rule ${source.slice("rule:".length)}`;
  return /^model:(security|tests)$/.exec(source)?.[1];
}

const notesOn = (finding: Finding, age?: string) =>
  `<sub>${[age, originOf(finding), `id ${finding.id}`].filter(Boolean).join(" · ")}</sub>`;

const placeIn = (finding: Finding) => (finding.path ? ` ${codeSpan(clip(placeOf(finding), 300))}` : "");

function findingLine(finding: Finding, age?: string, isReproduced = false): string {
  const weight = finding.needsPerson ? "needs a person" : finding.severity;
  return `**${weight}${isReproduced ? ", reproduced" : ""}**${placeIn(finding)}: ${inlineText(finding.message, 1_200)} ${notesOn(finding, age)}`;
}

function fixedLine(finding: Finding): string {
  return `Fixed${placeIn(finding)}: ${inlineText(finding.message, 200)}`;
}

export function findingList(findings: Finding[]): string {
  return list(
    findings.map((finding) => findingLine(finding)),
    BUDGET.other,
  );
}

/** One finding, to stand beside its code. `proposal` is the Markdown of its suggestion. */
export function lineComment(finding: Finding, proposal?: string, test?: WrittenTest): string {
  const { severity, message, removed } = finding;
  const weight = `**${severity}**, ${blocks(finding) ? "must be fixed" : "optional"}`;
  // Gitea shows no range, and a mail may not show the side.
  const place = removed ? ` (${inlineText(removalText(removed), 300)})` : "";
  return [
    weight + place,
    blockText(message, 4_000),
    proposal,
    test && reproducedBlock(test),
    notesOn(finding),
  ]
    .filter(Boolean)
    .join("\n\n");
}

function fileLine({ path, reason }: SkippedFile): string {
  return `${path ? `${codeSpan(clip(path, 300))}: ` : ""}${inlineText(reason, 200)}`;
}

function list(items: string[], budget: number): string {
  const lines: string[] = [];
  let left = budget;
  for (const item of items) {
    left -= item.length + 3;
    if (left < 0) return [...lines, `- and ${items.length - lines.length} more`].join("\n");
    lines.push(`- ${item}`);
  }
  return lines.join("\n");
}

function folded(title: string, items: string[], budget: number): string {
  return items.length === 0
    ? ""
    : `<details><summary>${title}</summary>\n\n${list(items, budget)}\n\n</details>`;
}
