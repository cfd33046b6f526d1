import { isPlaceholder, type SecretSpan } from "./secret-formats.ts";

export const PRIVATE_KEY = "a private key";

const ARMOUR = /-{4,5} ?(BEGIN|END) ([A-Z0-9 ]{1,40}?) ?-{4,5}/g;
/** A written `\n` is matched by itself, so that its letter does not start the next line. */
const BASE64 = /\\[nr]|(?:[A-Za-z0-9+/]|\\\/){1,4096}={0,2}/g;
const BARE_LINE = /^([^A-Za-z\n]{0,40}?)(?:[A-Za-z0-9+/]{70}|[A-Za-z0-9+/]{64})(?=(?:\\n)?["',; +]{0,4}$)/gm;
const SHORTEST_FULL_LINE = 40;
/** Room between two lines of a key, for quotes, indentation, a diff's prefix and headers like `DEK-Info`. */
const LONGEST_GAP = 160;

type Run = { start: number; end: number; text: string };
/** The text between two armour lines, with the label of the one that opens it and the one that closes it. */
type Section = Run & { opens: string | undefined; closes: string | undefined };

/**
 * The body of each private key, line by line, from whichever of its two armour lines is in view.
 * Armour with no body, as in code that parses keys, is no secret.
 */
export function privateKeys(text: string): SecretSpan[] {
  return sections(text)
    .flatMap((section) => {
      if (section.opens?.includes("PRIVATE KEY")) return bodyFrom(section.start, runsIn(section));
      return section.closes?.includes("PRIVATE KEY") ? bodyFrom(section.end, runsIn(section).reverse()) : [];
    })
    .map(({ start, end }) => ({ start, end, kind: PRIVATE_KEY }));
}

/** Lines that could be the middle of a key whose armour is out of view. Too unsure to block on. */
export function bareKeyLines(text: string): SecretSpan[] {
  return sections(text)
    .filter(({ opens, closes }) => opens === undefined && closes === undefined)
    .flatMap((section) =>
      [...section.text.matchAll(BARE_LINE)]
        .filter(([line]) => isKeyLine(line))
        .map(({ 0: line, 1: prefix = "", index }) => ({
          start: section.start + index + prefix.length,
          end: section.start + index + line.length,
          kind: PRIVATE_KEY,
        })),
    );
}

function sections(text: string): Section[] {
  const armours = [...text.matchAll(ARMOUR)];
  return [undefined, ...armours].map((before, index) => {
    const after = armours[index];
    const start = before ? before.index + before[0].length : 0;
    const end = after?.index ?? text.length;
    const opens = before?.[1] === "BEGIN" ? before[2] : undefined;
    const closes = after?.[1] === "END" ? after[2] : undefined;
    return { start, end, text: text.slice(start, end), opens, closes };
  });
}

/** A diff's `+` and a line's number are base64 too, and are left out. */
function runsIn({ start, text }: Section): Run[] {
  return [...text.matchAll(BASE64)]
    .filter(([run]) => !/^(?:\\[nr]|[\d+]+)$/.test(run))
    .map(({ 0: run, index }) => ({
      start: start + index + (run.startsWith("+") ? 1 : 0),
      end: start + index + run.length,
      text: run,
    }));
}

/** Base64 is two-fifths capitals, which a long name or a web address is not. */
function isKeyLine(text: string): boolean {
  const capitals = text.replace(/[^A-Z]/g, "").length;
  const mixed = capitals > text.length / 5 && /[a-z]/.test(text);
  return text.length >= SHORTEST_FULL_LINE && mixed && !isPlaceholder(text);
}

/** `runs` lead away from the armour, forwards or backwards. */
function bodyFrom(armour: number, runs: Run[]): Run[] {
  const body: Run[] = [];
  let last = { start: armour, end: armour };
  for (const [index, run] of runs.entries()) {
    if (Math.max(run.start - last.end, last.start - run.end) > LONGEST_GAP) break;
    const lineAbove = runs[run.start < armour ? index + 1 : index - 1];
    if (run.text.length < SHORTEST_FULL_LINE && !isLastLine(run, lineAbove)) continue;
    body.push(run);
    last = run;
  }
  return body.some((run) => isKeyLine(run.text)) ? body : [];
}

function isLastLine(run: Run, lineAbove: Run | undefined): boolean {
  return lineAbove !== undefined && isKeyLine(lineAbove.text) && /.[A-Z\d=]/.test(run.text);
}
