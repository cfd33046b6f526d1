import { blocks, type Finding } from "../domain/finding.ts";
import type { SkippedFile } from "../domain/review.ts";
import type { Decision, Verdict } from "../domain/verdict.ts";
import { blockText, codeSpan, inlineText, suggestionBlock } from "../text/markdown-safe.ts";
import { clip, count } from "../text/words.ts";
import { DECISION_WORDS, describeUsage, placeOf } from "./wording.ts";

type Shown = {
  /** May differ from the verdict's own, as when a maintainer has approved. */
  decision: Decision;
  reason: string;
  /** Absent when not even the rules have read the change. */
  verdict?: Verdict;
  /** Markdown paragraphs that follow the findings. They are not escaped. */
  next: string[];
};

/** With the rest of the comment, these stay under GitHub's 65,536 characters. */
const BUDGET = { blocking: 24_000, other: 10_000, files: 4_000 };

const NOT_REVIEWED = "not reviewed";

export function renderReview({ decision, reason, verdict, next }: Shown): string {
  const findings = verdict?.findings ?? [];
  const holding = findings.filter((finding) => blocks(finding) || finding.needsPerson);
  const others = findings.filter((finding) => !blocks(finding) && !finding.needsPerson);
  const review = verdict?.review;
  const { fixed = [], stillOpen = [] } = verdict?.progress ?? {};
  const isFollowUp = fixed.length + stillOpen.length > 0;
  const line = (finding: Finding) =>
    findingLine(finding, isFollowUp ? (stillOpen.includes(finding.id) ? "still open" : "new") : undefined);
  const open = findings.filter(({ id }) => stillOpen.includes(id)).length;
  return [
    review?.opinion?.summary && inlineText(review.opinion.summary, 1_000),
    sixParts(decision, verdict),
    inlineText(reason, 1_000),
    isFollowUp &&
      `Since the last review: ${fixed.length} fixed, ${open} still open, ${findings.length - open} new.`,
    list(holding.map(line), BUDGET.blocking),
    folded(count(others.length, "suggestion"), others.map(line), BUDGET.other),
    folded(`${fixed.length} fixed`, fixed.map(fixedLine), BUDGET.files),
    review?.unread.length && `**Not read:**\n${list(review.unread.map(fileLine), BUDGET.files)}`,
    review &&
      folded(
        `${count(review.leftOut.length, "file")} left to the rules`,
        review.leftOut.map(fileLine),
        BUDGET.files,
      ),
    ...next,
    review?.opinion && `<sub>${codeSpan(review.model)}: ${describeUsage(review.usage)}</sub>`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** Other tools parse these six lines, so their wording is fixed. Reeve never reads them back. */
function sixParts(decision: Decision, verdict: Verdict | undefined): string {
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
    `5. **Tests:** ${opinion ? (opinion.tests === "missing" ? "missing" : "adequate") : NOT_REVIEWED}`,
    `6. **Decision:** ${DECISION_WORDS[decision]}`,
  ].join("\n");
}

const placeIn = (finding: Finding) => (finding.path ? ` ${codeSpan(clip(placeOf(finding), 300))}` : "");

function findingLine(finding: Finding, age?: string): string {
  const weight = finding.needsPerson ? "needs a person" : finding.severity;
  const notes = [age, finding.source, finding.id].filter(Boolean).join(" · ");
  return `**${weight}**${placeIn(finding)}: ${inlineText(finding.message, 1_200)} <sub>${notes}</sub>`;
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

/** One finding, to stand beside its code. */
export function lineComment(
  { severity, message, suggestion, source, id }: Finding,
  canApply: boolean,
): string {
  const proposal = suggestion === undefined ? undefined : suggestionBlock(suggestion, canApply);
  return [`**${severity}**`, blockText(message, 4_000), proposal, `<sub>${source} · ${id}</sub>`]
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
