import { z } from "zod";
import type { Category } from "../domain/change.ts";
import { UsageError } from "../domain/errors.ts";
import { FIRST_FAULT } from "../text/first-fault.ts";
import { clip } from "../text/words.ts";
import { type Entry, type History, isLogin, NO_HISTORY, plainLogin, withNews } from "./history.ts";

/** The predecessor wrote 0 where it had not counted. Such a change is taken as small, but not trivial. */
const UNKNOWN_LINES = 15;

const RESULTS = { a: "merged", r: "declined", c: "rejected", s: "dropped" } as const;
const INITIALS = { approve: "a", reject: "r", close: "c", selfclose: "s" } as const;

/** The first that any label matches wins, as the highest label did. */
const CATEGORY_LABELS: [Category, string[]][] = [
  ["security", ["security"]],
  ["bugfix", ["critical-fix", "bugfix", "bug"]],
  ["feature", ["core", "feature", "enhancement"]],
  ["other", ["refactor", "test"]],
  ["docs", ["docs", "documentation"]],
  ["dependency", ["dependency", "dependencies"]],
  ["aesthetic", ["aesthetic"]],
];

const isNumeral = (value: unknown) => typeof value === "string" && /^\s*-?\d+(\.\d+)?\s*$/.test(value);
const numeric = (schema: z.ZodNumber) =>
  z.preprocess((value) => (isNumeral(value) ? Number(value) : value), schema);

const A_TIME = "expected a time, as 2026-01-31 or in milliseconds";

/** Milliseconds or seconds since 1970, or an ISO 8601 date. */
const Time = z
  .union([numeric(z.number().positive()), z.string().regex(/^\d{4}-\d\d-\d\d([T ]|$)/, A_TIME)], A_TIME)
  .transform((value) => {
    if (typeof value === "number") return new Date(value < 1e11 ? value * 1000 : value);
    return new Date(/:\d\d(\.\d+)?$/.test(value) && !/[+-]\d\d:\d\d$/.test(value) ? `${value}Z` : value);
  })
  .pipe(z.date(A_TIME).max(new Date("9999-01-01"), A_TIME))
  .transform((date) => date.toISOString());

const Kind = z
  .string()
  .transform((text) => text.toLowerCase().replace(/[\s_-]/g, ""))
  .transform((text) => Object.entries(INITIALS).find(([name]) => name === text)?.[1] ?? text)
  .pipe(z.enum(["a", "r", "c", "s"], "expected approve, reject, close or selfClose"));
const Count = numeric(z.int().min(0)).nullish();
const Labels = z.array(z.string()).nullish();
const Points = numeric(z.number()).nullish();

const V1 = z.object({
  score: numeric(z.number().min(0).max(100)),
  history: z.array(z.object({ pr: Count, date: Time.nullish() })).nullish(),
});

const Compact = z.object({
  t: Time.nullish(),
  m: Points,
  e: z.array(z.object({ y: Kind, ts: Time, l: Count, lb: Labels, p: Count })),
});
type Compact = z.infer<typeof Compact>;

const Long = z
  .object({
    createdAt: Time.nullish(),
    manualAdjustment: Points,
    events: z.array(
      z.object({ type: Kind, timestamp: Time, linesChanged: Count, labels: Labels, prNumber: Count }),
    ),
  })
  .transform(
    ({ createdAt, manualAdjustment, events }): Compact => ({
      t: createdAt,
      m: manualAdjustment,
      e: events.map((one) => ({
        y: one.type,
        ts: one.timestamp,
        l: one.linesChanged,
        lb: one.labels,
        p: one.prNumber,
      })),
    }),
  );

const isObject = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Reads all of the predecessor's data, in any of its three shapes, or none of it. By login, in lower case. */
export function readPredecessor(data: unknown, place: string, now: Date): Map<string, History> {
  const fault = (where: string, problem: string) =>
    new UsageError({
      place: where,
      problem,
      cure: "Give the value of CONTRIBUTOR_TRUST or CONTRIBUTOR_TRUST_V2, or contributor-trust.json. Nothing was imported.",
    });
  if (!isObject(data)) throw fault(place, "it is not an object keyed by login");

  const histories = new Map<string, History>();
  for (const [written, value] of Object.entries(data)) {
    const where = `${place}, at ${JSON.stringify(clip(written, 60))}`;
    if (!isLogin(written)) throw fault(where, "this is not a login");
    const parsed = shapeOf(value, now.toISOString())?.safeParse(value, FIRST_FAULT);
    if (!parsed) throw fault(where, 'it has no "score", "events" or "e"');
    if (!parsed.success) {
      const [issue] = parsed.error.issues;
      throw fault(
        `${where}.${z.core.toDotPath(issue?.path ?? [])}`,
        issue?.message.replace(/^Invalid input: /, "") ?? "",
      );
    }
    const login = plainLogin(written);
    histories.set(login, withNews(histories.get(login) ?? NO_HISTORY, parsed.data));
  }
  return histories;
}

function shapeOf(value: unknown, now: string): z.ZodType<Partial<History>> | undefined {
  if (!isObject(value)) return undefined;
  if ("e" in value) return Compact.transform((record) => fromEvents(record, now));
  if ("events" in value) return Long.transform((record) => fromEvents(record, now));
  return "score" in value ? V1.transform((record) => fromScore(record, now)) : undefined;
}

/** The history holds only the last 20 verdicts, so it dates the score and is not replayed. */
function fromScore({ score, history }: z.infer<typeof V1>, now: string): Partial<History> {
  const at = latest((history ?? []).flatMap(({ date }) => date ?? []));
  const pulls = [...new Set((history ?? []).flatMap(({ pr }) => pr ?? []))];
  return { opening: { score, at: at ?? now, isDated: at !== undefined, pulls } };
}

function fromEvents({ t: createdAt, m: points, e: events }: Compact, now: string): Partial<History> {
  // Of two events at one time, the later is the one nearer to the list's newest end.
  const isNewestFirst = (events[0]?.ts ?? "") > (events.at(-1)?.ts ?? "");
  const entries = (isNewestFirst ? events.toReversed() : events).map(
    ({ y, ts, l, lb, p }): Entry => ({
      // Without a number, the time is all that tells one event from another.
      number: p || -Date.parse(ts),
      at: ts,
      result: RESULTS[y],
      category: categoryOfLabels(lb ?? []),
      lines: l || UNKNOWN_LINES,
      isSensitive: false,
      source: "import",
    }),
  );
  const at = latest(events.map(({ ts }) => ts)) ?? createdAt ?? now;
  return { entries, ...(points ? { adjustment: { points: Math.max(-50, Math.min(50, points)), at } } : {}) };
}

const latest = (times: string[]) => times.toSorted().at(-1);

function categoryOfLabels(labels: string[]): Category {
  const names = labels.map((label) =>
    label
      .trim()
      .toLowerCase()
      .replace(/^category:\s*/, ""),
  );
  return CATEGORY_LABELS.find(([, known]) => known.some((name) => names.includes(name)))?.[0] ?? "other";
}
