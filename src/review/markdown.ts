import type { Category } from "../domain/change.ts";
import { blocks, type Finding } from "../domain/finding.ts";
import type { SkippedFile } from "../domain/review.ts";
import type { Decision, Verdict } from "../domain/verdict.ts";
import { codeSpan, inlineText } from "../text/markdown-safe.ts";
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

const CATEGORY_WORDS: Record<Category, string> = {
  bugfix: "bug fix",
  feature: "feature",
  aesthetic: "aesthetic",
  security: "security",
  docs: "docs",
  dependency: "dependency",
  other: "other",
};
const NOT_REVIEWED = "not reviewed";

export function renderReview({ decision, reason, verdict, next }: Shown): string {
  const findings = verdict?.findings ?? [];
  const holding = findings.filter((finding) => blocks(finding) || finding.needsPerson);
  const others = findings.filter((finding) => !blocks(finding) && !finding.needsPerson);
  const review = verdict?.review;
  return [
    review?.opinion?.summary && inlineText(review.opinion.summary, 1_000),
    sixParts(decision, verdict),
    inlineText(reason, 1_000),
    list(holding.map(findingLine), BUDGET.blocking),
    folded(count(others.length, "suggestion"), others.map(findingLine), BUDGET.other),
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
  const clean = (word: string) => (verdict?.complete ? word : opinion ? "partly reviewed" : NOT_REVIEWED);
  const hasQualityIssue = holding.some(({ source }) => source === "model:quality");
  return [
    `1. **Classification:** ${verdict ? CATEGORY_WORDS[verdict.category] : NOT_REVIEWED}`,
    `2. **Scope verdict:** ${opinion?.scope.replaceAll("-", " ") ?? NOT_REVIEWED}`,
    `3. **Code quality:** ${hasQualityIssue ? "issues found" : clean("pass")}`,
    `4. **Security:** ${holding.some(isSecurity) ? "concerns" : clean("clear")}`,
    `5. **Tests:** ${opinion ? (opinion.tests === "missing" ? "missing" : "adequate") : NOT_REVIEWED}`,
    `6. **Decision:** ${DECISION_WORDS[decision]}`,
  ].join("\n");
}

function findingLine(finding: Finding): string {
  const place = finding.path ? ` ${codeSpan(clip(placeOf(finding), 300))}` : "";
  const weight = finding.needsPerson ? "needs a person" : finding.severity;
  return `**${weight}**${place}: ${inlineText(finding.message, 1_200)} <sub>${finding.source}</sub>`;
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
