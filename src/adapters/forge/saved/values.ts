import { z } from "zod";

const ISO_TIME = /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(Z|[+-]\d\d:?\d\d)?)?$/i;
const EPOCH = new Date(0).toISOString();

/** gh writes a missing value as null or as an empty string, and people leave it out. */
export function maybe<T>(schema: z.ZodType<T>) {
  return z.preprocess((value) => (value === null || value === "" ? undefined : value), schema.optional());
}

export const Text = maybe(z.string());
export const Flag = maybe(z.boolean());
export const Id = maybe(z.union([z.string(), z.number()], "expected an id").transform(String));

/** One of GitHub's constants, which other tools write in lower case. */
export const Constant = z.string().transform((word) => word.trim().toUpperCase().replace(/[ -]/g, "_"));
export const Word = maybe(Constant);

export function oneOf<const Words extends readonly [string, ...string[]]>(words: Words) {
  return Word.pipe(z.enum(words, `expected one of ${words.join(", ")}`));
}

/** In UTC. Go's zero time, in the year 1, is gh's way to write none. */
export const Time = maybe(
  z
    .string()
    .transform(millisecondsOf)
    .pipe(z.number("expected a time such as 2026-01-31T09:30:00Z"))
    .transform((time) => (time > 0 ? new Date(time).toISOString() : undefined)),
);

function millisecondsOf(text: string): number {
  const match = ISO_TIME.exec(text);
  if (!match) return Number.NaN;
  // Without a zone, `Date` would take the reader's own.
  return Date.parse(match[1] ? text : `${text}Z`);
}

const Connection = z.object({
  nodes: z.array(z.unknown()),
  totalCount: z.number().optional(),
  pageInfo: z
    .object({ hasNextPage: z.boolean().optional(), hasPreviousPage: z.boolean().optional() })
    .optional(),
});

/**
 * An array, or GraphQL's `{nodes}`. Go writes an empty list as null. An absent list stays absent.
 * GraphQL writes null for an item that it could not read, so that is refused, not dropped.
 */
export function listOf<T>(item: z.ZodType<T>) {
  return z
    .preprocess((value, context) => {
      if (value === null || value === "") return [];
      const connection = Array.isArray(value) ? undefined : Connection.safeParse(value).data;
      if (!connection) return value;
      const { nodes, totalCount = 0, pageInfo } = connection;
      if (pageInfo?.hasNextPage || pageInfo?.hasPreviousPage || totalCount > nodes.length) {
        context.addIssue("this is only one page of the list");
      }
      return nodes;
    }, z.array(item))
    .optional();
}

/** Oldest first. An item with no time keeps its place after the one before it. */
export function inTimeOrder<T>(items: T[], timeOf: (item: T) => string | undefined) {
  let time = EPOCH;
  return items
    .map((item, index) => {
      time = timeOf(item) ?? time;
      return { item, time, index };
    })
    .sort((one, other) => Date.parse(one.time) - Date.parse(other.time));
}

/** Leaves out the keys whose value is undefined. */
export function present<T extends object>(values: T): Partial<T> {
  const kept: Partial<T> = {};
  for (const key in values) if (values[key] !== undefined) kept[key] = values[key];
  return kept;
}
