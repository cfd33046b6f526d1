import { newSideLines } from "../../../domain/diff.ts";
import type { Finding } from "../../../domain/finding.ts";
import { visibleCode } from "../../../text/prompt-text.ts";
import type { Mask } from "../../../text/secrets.ts";
import { startOf } from "../../../text/words.ts";
import type { AnswerFinding } from "../answer.ts";
import { type FileCode, squashed } from "./file-code.ts";
import { linesAt, MAX_QUOTE, type Place, textAt } from "./locate.ts";

const MAX_SUGGESTION = 4_000;
/** What stands, in the model's view, for text that it was not shown. */
const STAND_IN = /\[masked\]|<U\+[0-9A-F]{4,6}>/;

type Fields = Pick<Finding, "path" | "line" | "removed" | "quote" | "anchor">;

/** The fields of a finding that follow from where its code stands. The place is on one side of the diff. */
export function fieldsAt(code: FileCode, place: Place): Fields {
  const { first, last } = place;
  const origin = code.oldPath !== undefined && { path: code.oldPath };
  return {
    path: code.path,
    line: first.number,
    ...(first.isRemoved && { removed: { line: first.shownNumber, endLine: last.shownNumber, ...origin } }),
    quote: startOf(textAt(place), MAX_QUOTE),
    ...(forgeLinesAt(code, place) && { anchor: { endLine: last.number } }),
  };
}

/** The lines as the forge has them, if a line comment can go there on the new side. */
function forgeLinesAt({ path, original }: FileCode, place: Place): string[] | undefined {
  if (original?.path !== path || linesAt(place).some(({ isRemoved }) => isRemoved)) return undefined;
  return newSideLines(original, place.first.number, place.last.number);
}

/** Whether the model saw these lines just as they are, so that its code can take their place. */
export function isReplaceable(code: FileCode, place: Place): boolean {
  const text = textAt(place);
  const isAsSeen = forgeLinesAt(code, place)?.join("\n") === text && text.length <= MAX_QUOTE;
  return isAsSeen && place.isWhole && code.original?.kind === "text";
}

/** One click commits a suggestion, so any doubt about it leaves it out. */
export async function suggestionAt(code: FileCode, place: Place, given: AnswerFinding, mask: Mask) {
  const present = textAt(place);
  // If the quote had to be cleaned up, as of the diff's margins, the suggestion has the same fault.
  if (!isReplaceable(code, place) || squashed(given.quote) !== squashed(present)) return undefined;
  const suggestion = indented(linesOf(given.suggestion), linesOf(given.quote), present);
  if (!suggestion?.trim() || suggestion === present || suggestion.length > MAX_SUGGESTION) return undefined;
  const isPlain = suggestion.split("\n").every((line) => visibleCode(line) === line);
  return isPlain && !STAND_IN.test(suggestion) && (await mask(suggestion)) === suggestion
    ? suggestion
    : undefined;
}

const linesOf = (text: string) => text.replace(/\r?\n$/, "").split(/\r?\n/);

const indentOf = (line = "") => line.slice(0, line.length - line.trimStart().length);

/** A model that lost the indentation of its quote has lost its suggestion's too. One line can be mended. */
function indented(suggestion: string[], quote: string[], present: string): string | undefined {
  if (indentOf(quote[0]) === indentOf(present)) return suggestion.join("\n");
  const [only = ""] = suggestion;
  const isMendable = suggestion.length === 1 && indentOf(only) === indentOf(quote[0]);
  return isMendable ? indentOf(present) + only.trimStart() : undefined;
}
