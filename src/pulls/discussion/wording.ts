import { openingOf } from "../../comments/remarks.ts";
import { loginOf } from "../../comments/speakers.ts";
import type { Comment } from "../../domain/comment.ts";
import { blocks, type Finding } from "../../domain/finding.ts";
import { placeText } from "../../domain/place.ts";
import { blockText, codeSpan, inlineText } from "../../text/markdown-safe.ts";
import { isDismissable, isWithdrawable } from "../commands/dismiss.ts";
import type { Question } from "./questions.ts";

const MAX_ANSWER = 12_000;
const MAX_QUOTE = 300;

/** The cause is the operator's business, and is in the log. */
export const NO_ANSWER = "Sorry, I could not answer this. You can ask again.";

export const DEFECT_FOUND =
  "**My review missed this, so it holds the merge until a maintainer approves the pull request.**";

/** `wrong` are the open findings that the model no longer stands by. */
export function answerText(answer: string, wrong: Finding[], isInItsThread: boolean): string {
  const notes = wrong.map((finding) =>
    consequence(finding, isInItsThread ? "this finding" : nameOf(finding)),
  );
  return [blockText(answer, MAX_ANSWER), ...notes].filter(Boolean).join("\n\n");
}

function nameOf(finding: Finding): string {
  return finding.path ? `the finding at ${codeSpan(placeText(finding))}` : `finding \`${finding.id}\``;
}

function consequence(finding: Finding, name: string): string {
  if (isWithdrawable(finding)) return `**I have withdrawn ${name}.**`;
  const doubt = `**I now think that ${name} is wrong.**`;
  if (!isDismissable(finding)) return `${doubt} It stands until a maintainer comments \`/reeve approve\`.`;
  const dismiss = `\`/reeve dismiss ${finding.id}\``;
  return blocks(finding)
    ? `${doubt} It still blocks the merge until a maintainer agrees and comments ${dismiss}.`
    : `${doubt} It does not block the merge, and ${dismiss} sets it aside.`;
}

/** It ends the last answer, so it is said once, and never in reply to a mere "thanks". */
export function capNote({ reaches, side, last }: Question): string | undefined {
  if (!reaches) return undefined;
  const where = reaches === "inThread" ? "in this thread" : "on this pull request";
  const whom = side === "author" ? inlineText(loginOf(last.author)) : "maintainers";
  const next = side === "author" ? "A maintainer can take it from here." : "Commands still work.";
  return `_I have reached my limit of answers to ${whom} ${where}. ${next}_`;
}

/** Opens an answer that is shown apart from its question. `masked` is the question's text. */
export function quoteOf({ author, url }: Comment, masked: string, thread: Question["thread"]): string {
  const where = thread ? ` on ${codeSpan(thread.path)}` : "";
  const link = `[${inlineText(loginOf(author))} wrote${where}](${url})`;
  return `> ${link}: ${inlineText(openingOf(masked).replace(/^\/reeve ask\W*/i, ""), MAX_QUOTE)}`;
}
