import MarkdownIt from "markdown-it";
import type { Remark } from "../../comments/remarks.ts";
import { loginOf } from "../../comments/speakers.ts";
import { block, cureOf, nextOf, type Remedy, type Unmet, wait } from "../../domain/condition.ts";
import { isVerdictName } from "../../domain/own.ts";
import type { Problem } from "../../domain/problem.ts";
import type { StateReading } from "../../domain/pull-state.ts";
import type { readPublished } from "./published.ts";
import type { OwnReview } from "./report.ts";

// The comment's renderer escapes all quoted text, so nothing that it quotes can start a line like these.
const COMMIT = /^(?:## |<details><summary>|<!-- )Review of ([\da-f]{7,})/m;
const DECISION = /^6\. \*\*Decision:\*\* ([A-Z ]+)/m;
const FINDING = /^- \*\*(blocker|major|needs a person|minor|nit)\*\*(.{1,4000})$/gm;
/** A suggestion's removed lines and a model's test are the exceptions. */
const CODE_BLOCK = /^(`{3,})[^`\n]*\n.*?(?:^\1\r?$|(?!.))|^<pre><code>[^<]*/gms;
const PLACE = /^ (.+?):(\d+): /;

export function readOwnReview({ author, body: whole, url }: Remark, head: string | undefined): OwnReview {
  const body = whole.replace(CODE_BLOCK, "");
  const commit = COMMIT.exec(body)?.[1];
  const listed = [...body.matchAll(FINDING)].map(([, weight, rest = ""]) => ({
    isSuggestion: weight === "minor" || weight === "nit",
    // The parser drops the space before a place unless something precedes it.
    problem: problemOf(plainText(`.${rest}`).slice(1)),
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

/** What Reeve's comment says holds the pull request. */
export function ownConditions(review: OwnReview, hidden: ReturnType<typeof readPublished>): Unmet[] {
  const { login, url, decision, findings, isForOlderCommit } = review;
  const published = hidden?.map(({ state, source, why, cure, ...remedy }) =>
    (state === "block" ? block : wait)(plainText(source), plainText(why), {
      ...remedy,
      cure: plainText(cure, "`"),
      url,
    }),
  );
  const outdated: Remedy = { move: "reeve", cure: "Wait for Reeve to review the newest commit.", url };
  if (decision !== "REQUEST CHANGES" && decision !== "CLOSE") {
    if (!published) return [];
    return isForOlderCommit
      ? [wait(login, "Reeve has not reviewed the newest commit.", outdated)]
      : published;
  }
  // The comment of an older release has no hidden data.
  const byAuthor: Remedy = {
    move: "author",
    cure: "Push a fix for what Reeve found.",
    isLiftedByApproval: true,
  };
  const remedy = isForOlderCommit ? outdated : ((published && nextOf(published)) ?? byAuthor);
  const objection = block(login, `Reeve's decision is ${decision}.`, {
    move: remedy.move,
    order: remedy.order,
    cure: cureOf(remedy),
    url,
    priority: "P1",
    kind: "ci-comment",
    isVerdict: true,
  });
  return [findings.length > 0 ? { ...objection, problems: findings } : objection];
}

/**
 * With no word of the gate from Reeve's comment. Its check shows that it looks after this pull request, and a pass
 * of that is only the verdict. What a saved file lacks never blocks.
 */
export function unseenGate({ state, source }: StateReading): Unmet[] {
  if (source === "file" || !state.checks?.some(({ name }) => isVerdictName(name))) return [];
  const why = "Reeve looks after it, and no comment of Reeve's says what still holds it.";
  const cure = "Wait for Reeve's comment, or see `reeve explain`.";
  return [wait("gate", why, { move: "reeve", kind: "unknown", order: "last", isImplied: true, cure })];
}

let markdown: InstanceType<typeof MarkdownIt> | undefined;

/** Up to the `<sub>` that names the finding's source. */
function plainText(text: string, aroundCode = ""): string {
  markdown ??= new MarkdownIt({ html: true });
  const tokens = markdown.parseInline(text, {})[0]?.children ?? [];
  const end = tokens.findIndex(({ type, content }) => type === "html_inline" && content === "<sub>");
  return (end < 0 ? tokens : tokens.slice(0, end))
    .map(({ type, content }) => (type === "code_inline" ? aroundCode + content + aroundCode : content))
    .join("")
    .trimEnd();
}

function problemOf(text: string): Problem {
  const [place, path, line] = PLACE.exec(text) ?? [];
  if (!place || !path) return { text: text.replace(/^:/, "").trim() };
  return { text: text.slice(place.length), path, line: Number(line) };
}
