import { startOf } from "../../../text/words.ts";
import { type CodeLine, type FileCode, type Stretch, squashed, stretchOf } from "./file-code.ts";

/** Where a quote stands. */
export type Place = {
  stretch: Stretch;
  first: CodeLine;
  last: CodeLine;
  /** Of `first` and `last` in the stretch. */
  indexes: [number, number];
  /** The quote holds all of each line. */
  isWhole: boolean;
};

/** In characters. Of a longer quote only the start is looked for, and kept. */
export const MAX_QUOTE = 2_000;

/** A diff's number and sign, a bare sign, or the number that the tool for reading files gives. */
const MARGIN = /^(?:\d+(?: [+-](?= |$)|:)?|[+-])/;
const REMOVED_MARGIN = /^[ \t]*(?:\d+ )?-/m;
/** In lines. Code that was only indented or moved a little is on both sides, and the new one is likelier meant. */
const NEW_SIDE_LEAD = 2;
const CODE_FENCE = /^\s*```\w*$/;
const ELLIPSIS = /^\W{0,3}(?:\.{3}|…)\W{0,3}$/;

/** The best place for a quote that a model wrote. `line` is where it says that the code stands. */
export function locate(code: FileCode, quote: string, line: number): Place | undefined {
  for (const reading of readingsOf(quote)) {
    const isSigned = REMOVED_MARGIN.test(quote) && !REMOVED_MARGIN.test(reading);
    const place = best(placesOf(code, reading), (found) => {
      const away = distance(found, line);
      const hasRemoved = linesAt(found).some(({ isRemoved }) => isRemoved);
      const handicap = hasRemoved ? NEW_SIDE_LEAD : 0;
      return [Number(isSigned && !hasRemoved), Number(away > 0), Number(!found.isWhole), away + handicap];
    });
    if (place) return onOneSide(place);
  }
  return undefined;
}

/**
 * A comment stands on one side of a diff. Of a place with removed lines, this leaves the added ones, which
 * are what the author can mend, or with none of those the removed ones.
 */
export function onOneSide(place: Place): Place {
  const all = linesAt(place);
  if (!all.some(({ isRemoved }) => isRemoved)) return place;
  const isOnNewSide = all.some(({ isAdded, text }) => isAdded && text.trim() !== "");
  const side = all.filter((line) => (isOnNewSide ? !line.isRemoved : !line.isAdded));
  const isChanged = ({ isAdded, isRemoved, text }: CodeLine) => (isAdded || isRemoved) && text.trim() !== "";
  const changed = side.slice(side.findIndex(isChanged), side.findLastIndex(isChanged) + 1);
  // A removed blank line amid quoted code is not what a finding is about.
  const lines = changed.length > 0 ? changed : all.filter(({ isRemoved }) => !isRemoved);
  const [first = place.first, last = place.last] = [lines[0], lines.at(-1)];
  return { ...place, stretch: stretchOf(lines), first, last, indexes: [0, lines.length - 1] };
}

/** The quote as it is, and then without the fences, margins and ellipses that models add. */
function readingsOf(quote: string): Set<string> {
  const lines = quote.split("\n").filter((line) => !CODE_FENCE.test(line));
  const bare = lines.map((line) => line.trimStart().replace(MARGIN, ""));
  const upToGap = (all: string[]) => {
    const gap = all.findIndex((line, index) => index > 0 && ELLIPSIS.test(line.trim()));
    return gap < 0 ? all : all.slice(0, gap);
  };
  const forgiven = [lines, bare, upToGap(lines), upToGap(bare)].map((kept) => kept.join("\n"));
  return new Set([quote, ...forgiven, quote.trim().replace(/^`(.*)`$/s, "$1")]);
}

/** The line of the diff with this number, unless it is blank: an added one, or else a removed one, or else any. */
export function lineOfDiff({ stretches, inDiff }: FileCode, number: number): Place | undefined {
  const places = stretches
    .slice(0, inDiff)
    .flatMap((stretch) =>
      stretch.lines.flatMap((line, index): Place[] =>
        line.shownNumber === number && line.text.trim() !== ""
          ? [{ stretch, first: line, last: line, indexes: [index, index], isWhole: true }]
          : [],
      ),
    );
  return best(places, ({ first }) => [Number(!first.isAdded), Number(!first.isRemoved)]);
}

/** Every place that holds the quote, white space aside: at most one for each line of each stretch. */
export function* placesOf({ stretches }: FileCode, quote: string): Generator<Place> {
  const all = squashed(quote);
  const wanted = startOf(all, MAX_QUOTE);
  if (wanted === "") return;
  for (const stretch of stretches) {
    const { lines, text, starts } = stretch;
    const endOf = (index: number) => starts[index + 1] ?? text.length;
    let [from, to] = [0, 0];
    for (let at = text.indexOf(wanted); at >= 0; at = text.indexOf(wanted, endOf(from))) {
      while (endOf(from) <= at) from++;
      while (endOf(to) < at + wanted.length) to++;
      const [first, last] = [lines[from], lines[to]];
      const isWhole = wanted === all && starts[from] === at && endOf(to) === at + wanted.length;
      if (first && last) yield { stretch, first, last, indexes: [from, to], isWhole };
    }
  }
}

/** From the nearest of its lines, each by the number that the model is shown. */
export function distance(place: Place, line: number): number {
  return linesAt(place).reduce(
    (least, { shownNumber }) => Math.min(least, Math.abs(shownNumber - line)),
    Infinity,
  );
}

/** The first place with the lowest rank. Ranks are compared item by item. */
export function best(places: Iterable<Place>, rankOf: (place: Place) => number[]): Place | undefined {
  let leader: { place: Place; rank: number[] } | undefined;
  for (const place of places) {
    const rank = rankOf(place);
    const lead = leader?.rank.map((value, index) => value - (rank[index] ?? 0)).find((gap) => gap !== 0) ?? 0;
    if (!leader || lead > 0) leader = { place, rank };
  }
  return leader?.place;
}

export function linesAt({ stretch, indexes: [from, to] }: Place): CodeLine[] {
  return stretch.lines.slice(from, to + 1);
}

export function textAt(place: Place): string {
  return linesAt(place)
    .map(({ text }) => text)
    .join("\n");
}
