import MarkdownIt from "markdown-it";
import type { Remark } from "../../comments/remarks.ts";
import { loginOf } from "../../comments/speakers.ts";
import type { Problem } from "../../domain/blocker.ts";
import type { Obstacle, OwnReview } from "./report.ts";

// The comment's renderer escapes all quoted text, so nothing that it quotes can start a line like these.
const COMMIT = /^## Review of ([\da-f]{7,})/m;
const DECISION = /^6\. \*\*Decision:\*\* ([A-Z ]+)/m;
const FINDING = /^- \*\*(blocker|major|needs a person|minor|nit)\*\*(.{1,4000})$/gm;
const PLACE = /^ (.+?):(\d+): /;

export function readOwnReview({ author, body, url }: Remark, head: string | undefined): OwnReview {
  const commit = COMMIT.exec(body)?.[1];
  const markdown = new MarkdownIt({ html: true });
  const listed = [...body.matchAll(FINDING)].map(([, weight, rest = ""]) => ({
    isSuggestion: weight === "minor" || weight === "nit",
    // The parser drops the space before a place unless something precedes it.
    problem: problemOf(plainText(markdown, `.${rest}`).slice(1)),
  }));
  return {
    login: loginOf(author),
    url,
    decision: DECISION.exec(body)?.[1]?.trim(),
    commit,
    isForOlderCommit: Boolean(commit && head && !head.startsWith(commit)),
    findings: listed.filter(({ isSuggestion }) => !isSuggestion).map(({ problem }) => problem),
    suggestions: listed.filter(({ isSuggestion }) => isSuggestion).map(({ problem }) => problem),
  };
}

export function ownBlocker({
  login,
  url,
  decision,
  findings,
  isForOlderCommit,
}: OwnReview): Obstacle | undefined {
  if (decision !== "REQUEST CHANGES" && decision !== "CLOSE") return undefined;
  return {
    priority: "P1",
    kind: "ci-comment",
    source: login,
    problems: findings.length > 0 ? findings : [{ text: `Reeve's decision is ${decision}.` }],
    cure: isForOlderCommit
      ? "Wait for Reeve to review the newest commit."
      : "Push a fix for what Reeve found, or a maintainer can comment `/reeve approve`.",
    url,
    move: isForOlderCommit ? "ci" : "author",
  };
}

/** Up to the `<sub>` that names the finding's source. */
function plainText(markdown: InstanceType<typeof MarkdownIt>, text: string): string {
  const tokens = markdown.parseInline(text, {})[0]?.children ?? [];
  const end = tokens.findIndex(({ type, content }) => type === "html_inline" && content === "<sub>");
  return (end < 0 ? tokens : tokens.slice(0, end))
    .map(({ content }) => content)
    .join("")
    .trimEnd();
}

function problemOf(text: string): Problem {
  const [place, path, line] = PLACE.exec(text) ?? [];
  if (!place || !path) return { text: text.replace(/^:/, "").trim() };
  return { text: text.slice(place.length), path, line: Number(line) };
}
