import { issueOf, oneLine, type Shown } from "../../../../app/views/status/shown.ts";
import type { Problem } from "../../../../domain/problem.ts";
import type { CommentAnalysis, OwnReview, Quote } from "../../../../pulls/status/report.ts";

const MAX_QUOTE = 240;

/** Other tools parse the lines of the two analyses, so their wording and indentation are fixed. */
export function commentLines({ comments, worthALook, notes }: Shown): string[] {
  if (!comments) return ["Comments: not known"];
  return [
    `Total comments: ${comments.total}`,
    "",
    "CI Review Analysis:",
    ...ciLines(comments),
    "",
    "Human Review Analysis:",
    ...humanLines(comments.human),
    ...comments.own.flatMap(ownLines),
    ...(worthALook.length > 0 ? ["", "Worth a look:", ...worthALook.map(unsureLine)] : []),
    ...(notes.length > 0 ? ["", ...notes] : []),
  ];
}

export function bullets(problems: Problem[]): string[] {
  return problems.map((problem) => `    - ${issueOf(problem)}`);
}

function ciLines({ ci, outspokenBots }: CommentAnalysis): string[] {
  if (ci.length === 0) return ["  No CI review comments found"];
  const blocks = ci.flatMap(({ latest, superseded }, index) => [
    ...(index > 0 ? [""] : []),
    `  Bot: ${latest.login}`,
    `  Latest CI comment: ${timeOf(latest)}`,
    `  Previous CI comments: ${superseded} (ignored - superseded by latest)`,
    "",
    latest.verdict === "blocking" ? "  Issues Found in Latest CI Review:" : "  No outstanding CI issues",
    ...bullets(latest.problems),
  ]);
  if (outspokenBots.length === 0) return blocks;
  return [
    ...blocks,
    "",
    `  Note: the last word from ${outspokenBots.join(", ")} was blocking; --per-bot counts it.`,
  ];
}

function humanLines({ total, latest, objections }: CommentAnalysis["human"]): string[] {
  if (total === 0) return ["  No human review comments"];
  const recent = latest
    ? ["  Most Recent Substantial Comment:", `    From: ${latest.login}`, `    Date: ${timeOf(latest)}`]
    : ["  No human review comments of substance"];
  return [
    ...recent,
    // An objection is listed below for as long as it stands, and not repeated after that.
    ...(latest && latest.verdict !== "blocking" ? [`    > ${oneLine(latest.opening, MAX_QUOTE)}`] : []),
    "",
    objections.length > 0 ? "  Issues Raised:" : "  No blocking issues from reviewers",
    ...objections.flatMap(({ login, problems }) =>
      bullets(problems.length > 0 ? problems : [{ text: "Changes requested" }]).map(
        (line) => `${line} (${login})`,
      ),
    ),
  ];
}

function ownLines({ login, decision, commit, isForOlderCommit, findings, suggestions }: OwnReview): string[] {
  return [
    "",
    "Reeve's Review:",
    `  From: ${login}`,
    `  Decision: ${decision ?? "not known"}`,
    ...(commit
      ? [`  Commit: ${commit}${isForOlderCommit ? " (an older commit: it has changed since)" : ""}`]
      : []),
    findings.length > 0 ? "  Open findings:" : "  No open findings",
    ...bullets(findings),
    ...(suggestions.length > 0 ? ["  Suggestions:", ...bullets(suggestions)] : []),
  ];
}

function unsureLine({ login, words, opening, url }: Quote): string {
  return `  - ${login}: ${oneLine(words || opening, MAX_QUOTE)}${url ? ` (${url})` : ""}`;
}

/** As a forge writes it, in whole seconds. */
function timeOf({ at }: Quote): string {
  return at.replace(/\.000Z$/, "Z") || "not known";
}
