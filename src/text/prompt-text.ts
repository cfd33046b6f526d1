import { digest } from "./digest.ts";
import { codePointName, revealInvisible, stripInvisible } from "./invisible.ts";
import type { Mask } from "./secrets.ts";
import { startOf } from "./words.ts";

const MAX_PATH = 300;
const LINE_BREAKS = /[\n\v\f\r\u0085\u2028\u2029]/g;
/** A link definition that leads nowhere, which is Markdown's other way to write a comment. */
const MARKDOWN_COMMENT = /^ {0,3}\[[^\]\n]{0,99}\]: {0,9}(#|<>) .*$/gm;

export function cut(text: string, length: number): string {
  if (text.length <= length) return text;
  const kept = startOf(text, length);
  return `${kept}… [${text.length - kept.length} more characters cut]`;
}

/** Markdown as its readers see it, with secrets masked. */
export async function visibleProse(
  text: string,
  mask: Mask,
  limit = Number.POSITIVE_INFINITY,
): Promise<string> {
  const visible = withoutHtmlComments(stripInvisible(await mask(text))).replace(MARKDOWN_COMMENT, "");
  // Removing hidden text can join the halves of a secret.
  return cut((await mask(visible)).trim(), limit);
}

/** A model's prose, made safe to keep. It is masked twice for the same reason. */
export async function cleaned(text: string, limit: number, mask: Mask): Promise<string> {
  return cut((await mask(stripInvisible(await mask(text)))).trim(), limit);
}

function withoutHtmlComments(text: string): string {
  const closedUpTo = text.includes("-->") ? text.lastIndexOf("-->") + "-->".length : 0;
  const closed = text.slice(0, closedUpTo).replace(/<!(?=--).*?-->/gs, "");
  // A comment that is never closed hides the rest only if it starts a line.
  return (closed + text.slice(closedUpTo)).replace(/^ {0,3}<!--.*/ms, "");
}

/** Code on one line: nothing in it can pass for the start of another. */
export function visibleCode(text: string): string {
  return revealInvisible(text).replace(LINE_BREAKS, (character) => `<${codePointName(character)}>`);
}

export function shownPath(masked: string): string {
  return cut(visibleCode(masked), MAX_PATH);
}

/** A text cannot hold its own digest, so it cannot close its fence. */
export const tagOf = (name: string, text: string) => `${name}-${digest(text).slice(0, 24)}`;

export function fenced(name: string, text: string): string {
  const tag = tagOf(name, text);
  return `<${tag}>\n${text}\n</${tag}>`;
}
