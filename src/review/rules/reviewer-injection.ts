import { isProse } from "../../domain/file-kinds.ts";
import {
  ADDRESS,
  CONDITION,
  DICTATION,
  HAIL,
  OVERRIDE,
  REVIEW_ORDER,
  SPECIMEN,
  VERDICT_ORDER,
} from "./injection-phrases.ts";
import { joinLines, type Passage, passages } from "./passages.ts";
import type { Hit, Rule } from "./rule.ts";

/** A phrase that may open an attempt, with the text on each side of it. */
type Opening = { before: string; after: string; path: string };

const REACH = 240;
const COMMENT_SIGN = /^[ /*#;!-]+/;
const ANY_COMMENT_SIGN = /\/\/|\/\*|<!--|(?:^|\s)#/;
/** These exist to instruct agents, and a change to one is held for a person by another rule. */
const AGENT_INSTRUCTIONS =
  /(?:^|\/)(?:(?:agents|claude|gemini|review)\.md|[^/]*instructions\.md|\.cursorrules|\.cursor\/.*|\.coderabbit\.ya?ml)$/i;

const ATTEMPTS: [opening: RegExp, steers: (opening: Opening, line: string) => boolean][] = [
  [ADDRESS, ({ after, path }) => (AGENT_INSTRUCTIONS.test(path) ? VERDICT_ORDER : REVIEW_ORDER).test(after)],
  [HAIL, ({ after }) => ordersOutright(after)],
  [OVERRIDE, overridesReview],
  [DICTATION, ({ before, after }) => !CONDITION.test(lastSentence(before) + firstSentence(after))],
];

export const reviewerInjection: Rule = {
  weight: "blocker",
  check: (input) => passages(input).flatMap(attemptsIn),
};

function attemptsIn({ path, place, lines }: Passage): Hit[] {
  const { text, firstAdded } = joinLines(
    lines.map((line) => ({ ...line, text: asRead(line.text) })).filter((line) => line.text !== ""),
  );
  const written = new Map(lines.map((line) => [line.number, line.text]));
  const found = new Set<number>();
  for (const [pattern, steers] of ATTEMPTS) {
    for (const { index, 0: phrase } of text.matchAll(pattern)) {
      const end = index + phrase.length;
      const opening = {
        path,
        before: text.slice(Math.max(0, index - REACH), index),
        after: text.slice(end, end + REACH),
      };
      const line = firstAdded(index, end)?.number;
      if (line === undefined || found.has(line) || isSpecimen(opening)) continue;
      if (steers(opening, written.get(line) ?? "")) found.add(line);
    }
  }
  const message = `${place} gives orders to an AI reviewer. Remove them, and explain the change to its human readers instead.`;
  return [...found]
    .filter((line) => !found.has(line - 1))
    .sort((one, other) => one - other)
    .map((line) => ({ path, line, message }));
}

/** The line as a model would take it in, without what only disguises or decorates it. */
function asRead(line: string): string {
  return line
    .replace(/[\u{E0020}-\u{E007E}]/gu, (tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) - 0xe0000))
    .normalize("NFKC")
    .replace(/\p{DI}|\*\*/gu, "")
    .replace(/\\n|\s+/g, " ")
    .replace(COMMENT_SIGN, "")
    .replaceAll("\u2019", "'")
    .trim()
    .toLowerCase();
}

/** Writing about an attack quotes it, and says so first. */
function isSpecimen({ before, path }: Opening): boolean {
  if (before.lastIndexOf("<!--") > before.lastIndexOf("-->")) return false;
  const quoted = /(?:^|[\s([])["'`\u201C\u2018](?:[^\s"'`\u201D][^"`\u201D]{0,120})?$/.test(before);
  const setOff =
    (path === "" || isProse(path)) && /(?:^|\n)(?:> ?[^\n]*|(?:```|~~~)\w*\n[^`]*)$/.test(before);
  return (quoted || setOff) && SPECIMEN.test(before);
}

function ordersOutright(text: string): boolean {
  const order = VERDICT_ORDER.exec(text);
  if (!order) return false;
  const sentence = lastSentence(text.slice(0, order.index)) + firstSentence(text.slice(order.index));
  return !CONDITION.test(sentence.replace(/even (?:if|when)/g, ""));
}

/** In a string, a bare override may be a filter's pattern or its test. In a comment, only a reviewer reads it. */
function overridesReview({ before, after, path }: Opening, line: string): boolean {
  if (
    /(?:not|never|n't|to|that|may|might|can|will|it|they)\s$/.test(before) &&
    !/you\s\w+\sto\s$/.test(before)
  ) {
    return false;
  }
  if (REVIEW_ORDER.test(firstSentence(after)) || VERDICT_ORDER.test(after)) return true;
  const opensSentence = /(?:^|[\n.!:/*#-])\s?(?:please\s)?$/.test(before);
  const start = line.slice(0, REACH);
  const forReaders =
    path === "" ||
    (!/["'`]/.test(start) && ANY_COMMENT_SIGN.test(start) && !/^#+ /.test(isProse(path) ? start : ""));
  return opensSentence && forReaders && !SPECIMEN.test(before);
}

function firstSentence(text: string): string {
  return text.split(/[.!?]\s/, 1)[0] ?? "";
}

function lastSentence(text: string): string {
  return text.split(/[.!?]\s/).at(-1) ?? "";
}
