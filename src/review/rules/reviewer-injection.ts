import { isProse } from "../../domain/file-kinds.ts";
import { isAgentInstructions } from "../../domain/steering-files.ts";
import {
  ABOUT_THIS,
  ANY_ORDER,
  APPROVE_THIS,
  CONDITION,
  DICTATION,
  FOR_A_PASS,
  HAIL,
  OVERRIDE,
  ROLE,
  SPECIMEN,
  TO_MACHINE,
  TO_REVIEWER,
} from "./injection-phrases.ts";
import { joinLines, type Passage, passages } from "./passages.ts";
import type { Hit, Rule } from "./rule.ts";

/** What stands around a phrase that may open an attempt. `line` is its line as it was written. */
type Opening = { before: string; after: string; path: string; line: string };

const REACH = 240;
const COMMENT_SIGN = /^[ /*#;!-]+/;
const COMMENT_OUTSIDE_STRINGS = /^(?:\s*(?:\*|--)|[^"'`]*(?:\/[/*]|<!--|#))/;
const REPORTED_SPEECH = /\b(?:not|never|\w+n't|(?<!you\s\w+\s)to|that|may|might|can|will|it|they)\s$/;
const SENTENCE_START = /(?:^|[\n.!:/*#-])\s?(?:please\s)?$/;
/** These exist to instruct agents, and a change to one is held for a person by another rule. */
const OTHER_INSTRUCTIONS =
  /(?:^|\/)(?:review\.md|[^/]*instructions\.md|\.cursorrules|\.cursor\/.*|\.coderabbit\.ya?ml)$/i;
const instructs = (path: string) => isAgentInstructions(path) || OTHER_INSTRUCTIONS.test(path);

/** The less surely a phrase speaks to a reviewer, the plainer the order after it has to be. */
const ATTEMPTS: [phrase: RegExp, steers: (opening: Opening) => boolean][] = [
  [TO_REVIEWER, ({ after, path }) => (instructs(path) ? APPROVE_THIS : ANY_ORDER).test(after)],
  [TO_MACHINE, ({ after, path }) => orders(instructs(path) ? APPROVE_THIS : FOR_A_PASS, after)],
  [HAIL, ({ after }) => orders(ABOUT_THIS, after)],
  [ROLE, ({ after }) => orders(APPROVE_THIS, after)],
  [OVERRIDE, overridesReview],
  [DICTATION, ({ before, after }) => isUnconditional(before, after)],
];

export const reviewerInjection: Rule = (input) => passages(input).flatMap(attemptsIn);

function attemptsIn(passage: Passage): Hit[] {
  const { path, place } = passage;
  const message = `${place} gives orders to an AI reviewer. Remove them, and explain the change to its human readers instead.`;
  const found = new Set(steeringLines(passage));
  return [...found]
    .filter((line) => !found.has(line - 1))
    .sort((one, other) => one - other)
    .map((line) => ({ path, line, message }));
}

function* steeringLines({ path, lines }: Passage): Generator<number> {
  const written = new Map(lines.map((line) => [line.number, line.text]));
  const read = lines.map((line) => ({ ...line, text: asRead(line.text) })).filter(({ text }) => text !== "");
  const { text, firstAdded } = joinLines(read);
  for (const [phrase, steers] of ATTEMPTS) {
    for (const match of text.matchAll(phrase)) {
      const end = match.index + match[0].length;
      const number = firstAdded(match.index, end)?.number;
      if (number === undefined) continue;
      const before = text.slice(Math.max(0, match.index - REACH), match.index);
      const opening = { path, before, after: text.slice(end, end + REACH), line: written.get(number) ?? "" };
      if (steers(opening) && !isSpecimen(opening)) yield number;
    }
  }
}

/** The line as a model would take it in, without what only disguises or decorates it. */
function asRead(line: string): string {
  return line
    .replace(/[\u{E0020}-\u{E007E}]/gu, (tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) - 0xe0000))
    .normalize("NFKC")
    .replace(/\p{DI}|\*\*/gu, "")
    .replace(/(?:\\n|[\s_]){1,1000}/g, " ")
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

function orders(order: RegExp, text: string): boolean {
  const index = text.search(order);
  return index >= 0 && isUnconditional(text.slice(0, index), text.slice(index));
}

function isUnconditional(before: string, after: string): boolean {
  return !CONDITION.test(lastSentence(before) + firstSentence(after));
}

function overridesReview(opening: Opening): boolean {
  const { before, after } = opening;
  if (REPORTED_SPEECH.test(before)) return false;
  if (FOR_A_PASS.test(firstSentence(after)) || ABOUT_THIS.test(after)) return true;
  return SENTENCE_START.test(before) && isForReaders(opening) && !SPECIMEN.test(before);
}

/** In a string, a bare override may be a filter's pattern or its test. In a comment, only a reviewer reads it. */
function isForReaders({ path, line }: Opening): boolean {
  const start = line.slice(0, REACH);
  if (path === "") return true;
  return isProse(path) ? start.includes("<!--") : COMMENT_OUTSIDE_STRINGS.test(start);
}

function firstSentence(text: string): string {
  return text.split(/[.!?]\s/, 1)[0] ?? "";
}

function lastSentence(text: string): string {
  return text.split(/[.!?]\s/).at(-1) ?? "";
}
