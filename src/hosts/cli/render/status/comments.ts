import { paragraphs } from "../../../../app/output.ts";
import { issueOf, oneLine, type Shown } from "../../../../app/views/status/shown.ts";
import type { Problem } from "../../../../domain/problem.ts";
import type { CommentAnalysis, OwnReview, Quote } from "../../../../pulls/status/report.ts";

const MAX_QUOTE = 240;

/** Other tools parse the lines of the two analyses, so their wording and indentation are fixed. */
export function commentLines({ comments, worthALook, notes, blockers }: Shown): string[] {
  if (!comments) return [];
  const analyses = paragraphs(ciLines(comments), humanLines(comments.human));
  const isBlocker = blockers.some(({ isVerdict }) => isVerdict);
  return paragraphs(
    analyses.length > 0 ? [`Total comments: ${comments.total}`] : [],
    analyses,
    ...comments.own.map((review) => ownLines(review, isBlocker && comments.own.length === 1)),
    worthALook.length > 0 ? ["Worth a look:", ...worthALook.map(unsureLine)] : [],
    notes,
  );
}

export function bullets(problems: Problem[]): string[] {
  return problems.map((problem) => `    - ${issueOf(problem)}`);
}

function ciLines({ ci, outspokenBots }: CommentAnalysis): string[] {
  if (ci.length === 0) return [];
  const blocks = ci.flatMap(({ latest, superseded }, index) => [
    ...(index > 0 ? [""] : []),
    `  Bot: ${latest.login}`,
    `  Latest CI comment: ${timeOf(latest)}`,
    `  Previous CI comments: ${superseded} (ignored - superseded by latest)`,
    "",
    latest.verdict === "blocking" ? "  Issues Found in Latest CI Review:" : "  No outstanding CI issues",
    ...bullets(latest.problems),
  ]);
  const note = `  Note: the last word from ${outspokenBots.join(", ")} was blocking; --per-bot counts it.`;
  return ["CI Review Analysis:", ...paragraphs(blocks, outspokenBots.length > 0 ? [note] : [])];
}

function humanLines({ latest, objections }: CommentAnalysis["human"]): string[] {
  if (!latest && objections.length === 0) return [];
  const recent = latest
    ? [
        "  Most Recent Substantial Comment:",
        `    From: ${latest.login}`,
        `    Date: ${timeOf(latest)}`,
        // An objection is listed below for as long as it stands, and not repeated after that.
        ...(latest.verdict === "blocking" ? [] : [`    > ${oneLine(latest.opening, MAX_QUOTE)}`]),
        "",
      ]
    : [];
  return [
    "Human Review Analysis:",
    ...recent,
    objections.length > 0 ? "  Issues Raised:" : "  No blocking issues from reviewers",
    ...objections.flatMap(({ login, problems }) =>
      bullets(problems.length > 0 ? problems : [{ text: "Changes requested" }]).map(
        (line) => `${line} (${login})`,
      ),
    ),
  ];
}

/** Where the review is a blocker, its findings are listed with that. */
function ownLines(review: OwnReview, isBlocker: boolean): string[] {
  const { login, decision, commit, isForOlderCommit, findings, suggestions } = review;
  const of = commit ? ` of ${commit}${isForOlderCommit ? ", an older commit" : ""}` : "";
  return [
    `Reeve's review${of} (${login}): ${decision ?? "no decision yet"}`,
    ...(findings.length > 0 && !isBlocker ? ["  Open findings:", ...bullets(findings)] : []),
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
