import { setImmediate } from "node:timers/promises";
import type { Omission, Sources } from "../../../domain/sources.ts";
import { decodeText } from "../../../text/decode.ts";
import { MASKED, type Mask } from "../../../text/secrets.ts";
import { withinTime } from "../../../text/time-limit.ts";
import { BadCall } from "../toolbox.ts";
import { pathFilter } from "./paths.ts";
import type { Pattern } from "./pattern.ts";

export type Repository = { sources: Sources; mask: Mask };

/** `hits` are the indexes of the lines that match. */
export type FileHits = { path: string; hits: number[]; maskedText(): string };

export type Scan = {
  found: FileHits[];
  searched: number;
  /** By path. */
  leftOut: [path: string, why: Omission | "no-time"][];
};

const LONGEST_SEARCH_MS = 10_000;
/** A server has deliveries to answer meanwhile. */
const LONGEST_TURN_MS = 50;
/** In characters. Watching the time takes a thread, which costs more than matching this much. */
const LONGEST_UNWATCHED = 2_000;

/** Masking is the slow part. Null stands for a file that holds no secret, which is not worth a copy. */
const maskedFiles = new WeakMap<Mask, WeakMap<Uint8Array, string | null>>();

export const linesOf = (text: string) => text.replace(/\r?\n$/, "").split(/\r?\n/);

/**
 * Finds every matching line. Only masked text decides what matches, or hits, misses and counts would spell a
 * secret out letter by letter. The text as it is serves only to pass over files that cannot match.
 */
export async function scan(
  { sources, mask }: Repository,
  pattern: Pattern,
  filter: string | undefined,
  limitMs = LONGEST_SEARCH_MS,
): Promise<Scan> {
  const contents = await sources.contents();
  const paths = await inScope([...contents.files.keys(), ...contents.leftOut.keys()], filter, mask);
  const result: Scan = { found: [], searched: 0, leftOut: [] };
  const deadline = performance.now() + limitMs;
  let turnEnd = 0;

  for (const path of paths) {
    const now = performance.now();
    if (now > turnEnd) turnEnd = (await setImmediate(now)) + LONGEST_TURN_MS;
    const bytes = now < deadline ? contents.files.get(path) : undefined;
    const mayMatch = bytes && pattern.mayBeInFile(bytes);
    const hits = mayMatch ? await hitsIn(bytes, pattern, mask, deadline) : [];
    if (!bytes || !hits) {
      result.leftOut.push([path, contents.leftOut.get(path) ?? "no-time"]);
      continue;
    }
    result.searched += 1;
    if (hits.length === 0) continue;
    result.found.push({
      path,
      hits,
      maskedText: () => maskedFiles.get(mask)?.get(bytes) ?? decodeText(bytes),
    });
  }
  return result;
}

/** The paths that a filter takes, sorted. A secret in a name can be matched only by a star. */
export async function inScope(all: string[], filter: string | undefined, mask: Mask): Promise<string[]> {
  const isWanted = pathFilter(filter);
  const paths = all.filter(isWanted).sort();
  if (!filter) return paths;
  const masked = (await mask(paths.map((path) => path.replaceAll("\n", " ")).join("\n"))).split("\n");
  const wanted = paths.filter((path, index) => isWanted(blanked(masked[index] ?? "", path)));
  if (wanted.length === 0) throw new BadCall("no file is at that path, or matches it");
  return wanted;
}

/** With a character that no query holds in the place of each mask. */
function blanked(masked: string, original: string): string {
  return masked !== original && masked.includes(MASKED) ? masked.replaceAll(MASKED, "\0") : original;
}

/** Undefined if time ran out. */
async function hitsIn(bytes: Uint8Array, pattern: Pattern, mask: Mask, deadline: number) {
  const text = decodeText(bytes);
  const lines = linesOf(text);
  if (text === "" || !lines.some(pattern.mayBeInLine)) return [];
  const masked = await maskOnce(bytes, text, mask);
  const shown = masked === text ? lines : linesOf(masked);
  // The screen has to pass beside the masks too. If not, `guess|masked` would match only when the guess is right.
  const candidates = [...shown.entries()].filter(([index, line]) =>
    pattern.mayBeInLine(blanked(line, lines[index] ?? "")),
  );
  const find = () => candidates.filter(([, line]) => pattern.placeIn(line) >= 0).map(([index]) => index);
  // Linear time can still be long, with a large pattern and a line of megabytes.
  const length = candidates.reduce((sum, [, line]) => sum + line.length, 0);
  return length < LONGEST_UNWATCHED ? find() : withinTime(deadline - performance.now(), find);
}

/** Masked whole: a piece of a key is not recognised as one. */
async function maskOnce(bytes: Uint8Array, text: string, mask: Mask): Promise<string> {
  const known = maskedFiles.get(mask) ?? new WeakMap<Uint8Array, string | null>();
  maskedFiles.set(mask, known);
  if (!known.has(bytes)) {
    const masked = await mask(text);
    known.set(bytes, masked === text ? null : masked);
  }
  return known.get(bytes) ?? text;
}
