import type { FileChange } from "../../domain/diff.ts";
import { extensionOf, isProse, isSource } from "../../domain/file-kinds.ts";
import {
  codePointName,
  DIRECTION_PAIRS,
  hasRightToLeft,
  hiddenRuns,
  type InvisibleRun,
} from "../../text/invisible.ts";
import { type Passage, passages } from "./passages.ts";
import type { Hit, Rule } from "./rule.ts";

/** Translations use marks and joiners freely; prose picks up stray ones; code has no use for either. */
type Setting = { kind: "code" | "prose" | "translation"; executable: boolean };
type Sighting = Setting & { run: string; before: string; after: string; line: LineFacts };
type LineFacts = {
  comment: boolean;
  rightToLeft: boolean;
  overrides: boolean;
  paired: boolean;
  table: boolean;
};

const TRANSLATION_PATH =
  /(?:^|[/._-])(?:locales?|i18n|l10n|langs?|languages|translations?|intl|cldr)[/._-]|\/values-\w/i;
const TRANSLATION_FILE = /^(?:po|pot|xlf|xliff|arb|ftl|strings|stringsdict|resx|properties|srt|vtt)$/;
const PLAIN_TEXT_FILE = /^(?:txt|html?|csv|tsv|tex)$/;

const TAG = /[\u{E0000}-\u{E007F}]/u;
const BIDI_CONTROL = /[\u202A-\u202E\u2066-\u2069]/;
/** Address books wrap a copied telephone number like this. */
const FORCED_NUMBER = /\u202D[\d\s()+.\u2011-]*\u202C/g;
const HANGUL_FILLER = /[\u115F\u1160\u3164\uFFA0]/;
const SELECTOR = /\p{Variation_Selector}/gu;
const COMMENT = /^\s*(?:\/\/|\/?\*|#|--|<!--)/;

const DANGERS: [what: string, applies: (sighting: Sighting) => boolean][] = [
  ["tag characters, which spell text that only a machine can read", ({ run }) => TAG.test(run)],
  ["a bidirectional control, which can show text in another order than it is read in", reorders],
  ["a Hangul filler, a letter that looks like a space", isStrayFiller],
  ["a run of invisible characters, which can carry hidden data", carriesData],
  ["an invisible character in a word, which makes two different names look the same", splitsWord],
];

export const invisibleText: Rule = (input) => [
  ...input.files.flatMap(inPath),
  ...passages(input).flatMap(inPassage),
];

function inPath({ path, status }: FileChange): Hit[] {
  const [run] = status === "modified" || status === "deleted" ? [] : hiddenRuns(path);
  if (!run) return [];
  const message = `The file's path holds an invisible character (${codePointName(run.text)}). Rename the file.`;
  return [{ path, line: 1, message }];
}

function inPassage({ path, place, lines }: Passage): Hit[] {
  const setting = settingOf(path);
  const cure = setting.executable ? "Remove it, or write it as an escape sequence." : "Remove it.";
  return lines.flatMap(({ text, number, added }) => {
    const danger = added ? dangerIn(text, setting) : undefined;
    return danger ? [{ path, line: number, message: `${place} holds ${danger}. ${cure}` }] : [];
  });
}

function settingOf(path: string): Setting {
  const extension = extensionOf(path);
  if (TRANSLATION_FILE.test(extension) || TRANSLATION_PATH.test(path)) {
    return { kind: "translation", executable: isSource(path) };
  }
  const prose = path === "" || isProse(path) || PLAIN_TEXT_FILE.test(extension);
  return { kind: prose ? "prose" : "code", executable: !prose };
}

function dangerIn(text: string, setting: Setting): string | undefined {
  const runs = hiddenRuns(text).filter((run) => run.index > 0 || run.text !== "\uFEFF");
  if (runs.length === 0) return undefined;
  const line = factsOf(text);
  for (const run of runs) {
    const sighting = { ...setting, ...surroundings(text, run), run: run.text, line };
    const danger = isTableEntry(sighting) ? undefined : DANGERS.find(([, applies]) => applies(sighting));
    if (danger) return `${danger[0]} (${codePointName(run.text)} at column ${run.index + 1})`;
  }
  return undefined;
}

function surroundings(text: string, { index, text: run }: InvisibleRun) {
  const end = index + run.length;
  return { before: text.slice(Math.max(0, index - 12), index), after: text.slice(end, end + 12) };
}

function factsOf(text: string): LineFacts {
  const rest = text.replace(FORCED_NUMBER, "");
  return {
    comment: COMMENT.test(text),
    rightToLeft: hasRightToLeft(text),
    overrides: /[\u202D\u202E]/.test(rest),
    paired: !BIDI_CONTROL.test(rest.replace(DIRECTION_PAIRS, "")),
    table: new Set(text.match(/[^\p{ASCII}\p{DI}]/gu)).size >= 100,
  };
}

/** A list of characters holds each once, in order, among other characters and not among words. */
function isTableEntry({ run, before, after, line }: Sighting): boolean {
  const neighbours = before.slice(-4) + after.slice(0, 4);
  if (!line.table || /\w{3}/.test(neighbours) || !/\P{ASCII}/u.test(neighbours)) return false;
  const points = Array.from(run, (char) => char.codePointAt(0) ?? 0);
  return !TAG.test(run) && !line.overrides && points.every((point, at) => point > (points[at - 1] ?? 0));
}

function reorders({ run, kind, executable, line }: Sighting): boolean {
  if (!BIDI_CONTROL.test(run)) return false;
  if (kind === "code" || line.overrides) return true;
  // An embedding that is left open ends with its line, which is harmless where the line is only text.
  return !line.paired && (executable || !line.rightToLeft);
}

function isStrayFiller({ run, before, after }: Sighting): boolean {
  const jamo = /[\u1100-\u11FF\u3131-\u318E]/;
  return HANGUL_FILLER.test(run) && !jamo.test(before.slice(-1) + after.slice(0, 1));
}

/** Editors double an emoji's selector, and repeat one zero-width space, without any message in it. */
function carriesData({ run }: Sighting): boolean {
  const selectors = run.match(SELECTOR) ?? [];
  const unusual = selectors.filter((selector) => selector !== "\uFE0F" && selector !== "\uFE0E");
  if (selectors.length > 3 || unusual.length > 1 || unusual.some(({ length }) => length > 1)) return true;
  return run.length >= 8 && new Set(run).size > 1;
}

function splitsWord({ run, before, after, kind, line }: Sighting): boolean {
  if (kind === "translation" || BIDI_CONTROL.test(run)) return false;
  const [left, right] = [/\w$/.test(before), /^\w/.test(after)];
  const prose = kind === "prose" || line.comment;
  if (run === "\u00AD") return !prose && left && right && !isLongWord(before, after);
  // Documentation marks where a long name may wrap, between its parts.
  if (prose)
    return left && right && !(run === "\u200B" && (/^[A-Z][a-z]/.test(after) || before.endsWith("_")));
  // A zero-width space after `@` or `#` is the usual way to keep a forge from linking.
  return left || (right && !/[@#]$/.test(before) && !/^\uFE0F+$/.test(run));
}

/** Only long words need hyphenation hints. */
function isLongWord(before: string, after: string): boolean {
  const letters = /[\p{L}\u00AD]*$/u.exec(before)?.[0].concat(/^[\p{Ll}\u00AD]*/u.exec(after)?.[0] ?? "");
  return (letters?.length ?? 0) >= 10;
}
