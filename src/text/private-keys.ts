import { isPlaceholder, type SecretSpan } from "./secret-formats.ts";

const ARMOUR = /-{4,5} ?(BEGIN|END) ([A-Z0-9 ]{1,40}?) ?-{4,5}/g;
const BASE64 = /(?<!\\)(?:[A-Za-z0-9+/]|\\\/){1,4096}={0,2}|(?<=\\)[nr]/g;
const SHORTEST_FULL_LINE = 40;
/** Room between two lines of a key, for quotes, indentation, a diff's prefix and headers like `DEK-Info`. */
const LONGEST_GAP = 160;
const KIND = "a private key";

type Run = { start: number; end: number; text: string };

/**
 * The body of each private key, line by line, from whichever of its two armour lines is in view.
 * Armour with no body, as in code that parses keys, is no secret.
 */
export function privateKeys(text: string): SecretSpan[] {
  const armours = [...text.matchAll(ARMOUR)];
  return armours.flatMap((armour, index) => {
    if (!armour[2]?.includes("PRIVATE KEY")) return [];
    const previous = armours[index - 1];
    const opens = armour[1] === "BEGIN";
    const from = opens ? endOf(armour) : previous ? endOf(previous) : 0;
    const to = opens ? (armours[index + 1]?.index ?? text.length) : armour.index;
    const runs = runsIn(text, from, to);
    const body = opens ? bodyAfter(runs, from) : bodyBefore(runs, to);
    return body.map(({ start, end }) => ({ start, end, kind: KIND }));
  });
}

/** Lines that could be the middle of a key whose armour is out of view. Too unsure to block on. */
export function bareKeyLines(text: string): SecretSpan[] {
  const lines = [...text.matchAll(/(?<![\w+/=-]{2})[A-Za-z0-9+/]{64,71}(?=(?:\\n)?["',; +]{0,4}\r?$)/gm)];
  return lines
    .filter(([line]) => isKeyLine(line))
    .map((line) => ({ start: line.index + diffSignLength(line[0]), end: endOf(line), kind: KIND }));
}

function endOf(match: RegExpExecArray): number {
  return match.index + match[0].length;
}

/** A diff's `+` is also a letter of base64. */
function diffSignLength(run: string): number {
  return run.startsWith("+") ? 1 : 0;
}

function runsIn(text: string, from: number, to: number): Run[] {
  return [...text.slice(from, to).matchAll(BASE64)]
    .filter(([run]) => run.length > 2)
    .map((run) => ({
      start: from + run.index + diffSignLength(run[0]),
      end: from + endOf(run),
      text: run[0],
    }));
}

function isKeyLine(text: string): boolean {
  return (
    text.length >= SHORTEST_FULL_LINE && /[A-Z]/.test(text) && /[a-z]/.test(text) && !isPlaceholder(text)
  );
}

function bodyAfter(runs: Run[], armourEnd: number): Run[] {
  const body: Run[] = [];
  for (const run of runs) {
    if (run.start - (body.at(-1)?.end ?? armourEnd) > LONGEST_GAP) break;
    if (isKeyLine(run.text) || (body.length > 0 && isPartOfBody(run, runs))) body.push(run);
  }
  return body;
}

function bodyBefore(runs: Run[], armourStart: number): Run[] {
  const body: Run[] = [];
  for (const run of runs.toReversed()) {
    if ((body.at(-1)?.start ?? armourStart) - run.end > LONGEST_GAP) break;
    if (isKeyLine(run.text) || isPartOfBody(run, runs)) body.push(run);
  }
  return body.some((run) => isKeyLine(run.text)) ? body : [];
}

/** A key's last line is short, and a line of its padding can look made up. */
function isPartOfBody(run: Run, runs: Run[]): boolean {
  return run.text.length >= SHORTEST_FULL_LINE || (run === runs.at(-1) && /[A-Z=]/.test(run.text));
}
