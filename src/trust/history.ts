import { z } from "zod";
import { CATEGORIES } from "../domain/change.ts";

const Time = z.string().refine((text) => !Number.isNaN(Date.parse(text)));
const Score = z.number().min(0).max(100);

/** Least reliable first. */
const SOURCES = ["import", "backfill", "live"] as const;

/** How a pull request ended. */
const Entry = z.object({
  number: z.int(),
  at: Time,
  /**
   * `rejected`: closed as spam, malicious or out of scope. `declined`: closed by a maintainer with
   * objections standing. `dropped`: closed for any other reason, which is nobody's fault.
   */
  result: z.enum(["merged", "rejected", "declined", "dropped"]),
  category: z.enum(CATEGORIES),
  /** Changed lines, not counting lock files, generated files and white space. */
  lines: z.number().min(0),
  isSensitive: z.boolean(),
  /** The commit that it landed as. */
  commit: z.string().optional(),
  source: z.enum(SOURCES),
});
export type Entry = z.infer<typeof Entry>;
export type PullOutcome = Omit<Entry, "source">;

/** A score that the predecessor kept, as of `at`, and the pull requests known to be in it. */
const Opening = z.object({ score: Score, at: Time, isDated: z.boolean(), pulls: z.array(z.int()) });
export type Opening = z.infer<typeof Opening>;

/** What another Reeve signed. */
const Reference = z.object({
  issuer: z.string(),
  repository: z.string(),
  score: Score,
  issuedAt: Time,
  expiresAt: Time,
});

/** All that one repository knows of one contributor. */
export const History = z.object({
  entries: z.array(Entry),
  references: z.array(Reference),
  opening: Opening.optional(),
  /** Points that a maintainer gave or took by hand in the predecessor. */
  adjustment: z.object({ points: z.number(), at: Time }).optional(),
  mark: z.enum(["vouched", "blocked"]).optional(),
});
export type History = z.infer<typeof History>;

export const NO_HISTORY: History = { entries: [], references: [] };

export function isBlank({ entries, references, opening, adjustment, mark }: History): boolean {
  return entries.length + references.length === 0 && !opening && !adjustment && !mark;
}

/** Adding the same news twice changes nothing, and old news never replaces newer. */
export function withNews(known: History, news: Partial<History>): History {
  const opening = laterOpening(known.opening, news.opening);
  const adjustment =
    news.adjustment?.points === known.adjustment?.points ? known.adjustment : news.adjustment;
  const mark = news.mark ?? known.mark;
  return {
    ...known,
    entries: onePerKey([...known.entries, ...(news.entries ?? [])], ({ number }) => number, replacesEntry),
    references: onePerKey(
      [...known.references, ...(news.references ?? [])],
      ({ issuer, repository }) => `${issuer} ${repository}`,
      (next, kept) => Date.parse(next.issuedAt) > Date.parse(kept.issuedAt),
    ),
    ...(opening && { opening }),
    ...(adjustment && { adjustment }),
    ...(mark && { mark }),
  };
}

function replacesEntry(next: Entry, kept: Entry): boolean {
  if (next.source !== kept.source) return SOURCES.indexOf(next.source) > SOURCES.indexOf(kept.source);
  // A merge is final, so a report of another ending can only come from a delayed run.
  if (next.source === "live" && kept.result === "merged") return next.result === "merged";
  return next.source !== "import" || Date.parse(next.at) >= Date.parse(kept.at);
}

function laterOpening(kept: Opening | undefined, next: Opening | undefined): Opening | undefined {
  if (!kept || !next) return kept ?? next;
  // An undated score takes the time of its import, which a second import must not move.
  if (!next.isDated && next.score === kept.score) return kept;
  return kept.isDated && Date.parse(next.at) < Date.parse(kept.at) ? kept : next;
}

function onePerKey<T>(items: T[], keyOf: (item: T) => unknown, replaces: (next: T, kept: T) => boolean): T[] {
  const byKey = new Map<unknown, T>();
  for (const item of items) {
    const kept = byKey.get(keyOf(item));
    if (!kept || replaces(item, kept)) byKey.set(keyOf(item), item);
  }
  return [...byKey.values()];
}

/** Logins ignore case, and `gh` writes the App `name[bot]` as `app/name`. A person called `name` is another. */
export function plainLogin(written: string): string {
  return written
    .trim()
    .toLowerCase()
    .replace(/^@/, "")
    .replace(/^app\/(.+?)(?:\[bot\])?$/, "$1[bot]");
}

export const isLogin = (written: string) => /^\w[\w.-]{0,99}(\[bot\])?$/.test(plainLogin(written));
