import { z } from "zod";
import { refuserFor, UsageError } from "../domain/errors.ts";
import { decodeStrictly } from "../text/decode.ts";
import { FIRST_FAULT } from "../text/first-fault.ts";
import { checkJsonSize, parseJson } from "../text/json.ts";
import { clip } from "../text/words.ts";
import { parseUnit, type Unit } from "./units.ts";

/** `noise` is the ± that the tool reports, in the value's unit. */
export type Measurement = { name: string; unit: Unit; value: number; noise: number };
export type Results = { place: string; measurements: Measurement[] };

type Refuse = (problem: string, cure: string) => never;

const FORMATS = "Give hyperfine's --export-json, Vitest's --outputJson, or a list of {name, unit, value}.";
const MOST_BENCHMARKS = 20_000;
const TOO_MANY = "it holds more than 20,000 benchmarks";
const IN_PARTS = "Compare them in parts.";
/** No unit takes this past the largest number, where a change and its noise would both be infinite. */
const LARGEST = 1e100;
const NUMERAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const RANGE = /^(?:±|\+\/?-|stddev:?)?\s*([\d.]+(?:e[+-]?\d+)?)\s*([%\p{L}].*)?$/iu;

const Amount = z.preprocess(
  (value) => (typeof value === "string" && NUMERAL.test(value.trim()) ? Number(value) : value),
  z
    .number({ error: "expected a finite number, such as 1234.5" })
    .refine((value) => Math.abs(value) <= LARGEST, "this number is too large to be a measurement"),
);
const Name = z.string("expected a name").trim().min(1, "expected a name");
const Label = z.string().max(1_000);

const Hyperfine = z.object({
  results: z.array(
    z.object({
      command: Name,
      mean: Amount,
      stddev: Amount.nullish(),
      exit_codes: z.array(Amount.nullable()).default([]),
      parameters: z.record(z.string(), z.union([Label, z.number(), z.boolean()])).default({}),
    }),
  ),
});

const VitestBenchmark = z.object({ name: Name, mean: Amount.optional(), rme: Amount.default(0) });
const VitestGroup = z.object({ fullName: Label, benchmarks: z.array(VitestBenchmark) });
const Vitest = z.object({
  files: z.array(z.object({ filepath: z.string().default(""), groups: z.array(VitestGroup) })),
});

const Plain = z.array(
  z.preprocess(
    withLowerCaseKeys,
    z.object({
      name: Name,
      unit: Label,
      value: Amount,
      range: z.union([Label, z.number()]).nullish(),
      better: z
        .string()
        .trim()
        .toLowerCase()
        .pipe(z.enum(["lower", "higher"]))
        .optional(),
    }),
  ),
);

export function readResults(bytes: Uint8Array, place: string): Results {
  const refuse: Refuse = (problem, cure) => {
    throw new UsageError({ place, problem, cure });
  };
  const measured = measurementsIn(documentIn(bytes, place), refuse);
  if (measured.length === 0) refuse("it holds no benchmarks", "Check that they ran.");
  if (measured.length > MOST_BENCHMARKS) refuse(TOO_MANY, IN_PARTS);
  // Some systems write an accent as a character of its own, which would make another name.
  const measurements = measured.map((one) => ({ ...one, name: one.name.normalize("NFC") }));
  const names = new Set<string>();
  for (const { name, unit, value } of measurements) {
    if (names.has(name)) refuse(`two benchmarks are named ${quoted(name)}`, "Give each a name of its own.");
    names.add(name);
    // Scripts write -1 for a run that failed, which would pass as the fastest.
    if (unit.kind === "time" && value < 0)
      refuse(`${quoted(name)} took less than no time`, "Measure it again.");
  }
  return { place, measurements };
}

export const quoted = (text: string) => JSON.stringify(clip(text, 200));

/** One document, or one object a line as a shell loop writes them. */
function documentIn(bytes: Uint8Array, place: string): unknown {
  const refuse = refuserFor(place, FORMATS);
  checkJsonSize(bytes, refuse);
  const text = decodeStrictly(bytes, refuse);
  const rows = /^\s*\{/.test(text) ? text.split(/(?<=\})(?=[ \t]*[\r\n]\s*\{)/, MOST_BENCHMARKS + 1) : [];
  if (rows.length > MOST_BENCHMARKS) refuse(TOO_MANY, undefined, IN_PARTS);
  return parseJson(rows.length > 1 ? `[${rows.join(",")}]` : text, refuse);
}

function measurementsIn(data: unknown, refuse: Refuse): Measurement[] {
  const parse = <T extends z.ZodType>(schema: T, input: unknown): z.infer<T> => {
    const { success, data: parsed, error } = schema.safeParse(input, FIRST_FAULT);
    if (success) return parsed;
    const [issue] = error.issues;
    return refuse(
      `at ${z.core.toDotPath(issue?.path ?? [])}, ${issue?.message.replace(/^Invalid input: /, "")}`,
      FORMATS,
    );
  };
  const fields = new Map(isObject(data) ? Object.entries(data) : []);
  const wrapped = fields.get("benchmarks") ?? fields.get("results");
  if (fields.has("files")) return fromVitest(parse(Vitest, data), refuse);
  if (
    Array.isArray(wrapped) &&
    wrapped.some((row) => isObject(row) && ("command" in row || "exit_codes" in row))
  ) {
    return fromHyperfine(parse(Hyperfine, data), refuse);
  }
  const list = fields.has("value") ? [data] : (wrapped ?? data);
  if (!Array.isArray(list)) return refuse("these are not benchmark results", FORMATS);
  return parse(Plain, list).map((row) => fromPlain(row, refuse));
}

function fromHyperfine({ results }: z.infer<typeof Hyperfine>, refuse: Refuse): Measurement[] {
  const varying = varyingParameters(results);
  return results.map(({ command, mean, stddev, exit_codes, parameters }) => {
    if (exit_codes.some((code) => code !== 0)) {
      refuse(`the command ${quoted(command)} failed, so its time says nothing`, "Fix it and measure again.");
    }
    const unnamed = Object.entries(parameters).filter(
      ([key, value]) => varying.has(JSON.stringify([command, key])) || !isWordOf(command, String(value)),
    );
    const name = [command, ...unnamed.map(([key, value]) => `(${key}=${value})`)].join(" ");
    return { name, unit: parseUnit("s"), value: mean, noise: stddev ?? 0 };
  });
}

/** A scan under one --command-name repeats that name. Gives each `[name, parameter]` that tells its runs apart. */
function varyingParameters(results: z.infer<typeof Hyperfine>["results"]): Set<string> {
  const first = new Map<string, unknown>();
  const varying = new Set<string>();
  for (const { command, parameters } of results) {
    for (const [key, value] of Object.entries(parameters)) {
      const id = JSON.stringify([command, key]);
      if (!first.has(id)) first.set(id, value);
      else if (first.get(id) !== value) varying.add(id);
    }
  }
  return varying;
}

/** `-j1` holds the value 1, and `sha512` does not. */
function isWordOf(command: string, value: string): boolean {
  const words = (text: string) => ` ${text.match(/\p{L}+|\d+(?:\.\d+)?|\S/gu)?.join(" ")} `;
  return words(command).includes(words(value));
}

function fromVitest({ files }: z.infer<typeof Vitest>, refuse: Refuse): Measurement[] {
  return files.flatMap(({ filepath, groups }) =>
    groups.flatMap(({ fullName, benchmarks }) => {
      // A group's name starts with the file's path in the project, which is the same in every checkout.
      const isAbsolute = /^([a-z]:)?[\\/]/i.test(filepath) && fullName.startsWith(filepath);
      const group = isAbsolute
        ? `${filepath.split(/[\\/]/).at(-1)}${fullName.slice(filepath.length)}`
        : fullName;
      return benchmarks.map(({ name: own, mean, rme }) => {
        const name = `${group} > ${own}`;
        if (mean === undefined)
          refuse(`${quoted(name)} has no result`, "It may have thrown: fix it and run again.");
        return { name, unit: parseUnit("ms"), value: mean, noise: (mean * rme) / 100 };
      });
    }),
  );
}

function fromPlain(row: z.infer<typeof Plain>[number], refuse: Refuse): Measurement {
  const { name, value, range, better } = row;
  const unit = { ...parseUnit(row.unit), ...(better && { better }) };
  const noise = noiseOf(String(range ?? "").trim() || "0", value, unit);
  if (!(noise <= LARGEST)) {
    refuse(`the range ${quoted(String(range))} of ${quoted(name)} cannot be read`, 'Write "± 3" or "±2%".');
  }
  return { name, unit, value, noise };
}

function noiseOf(range: string, value: number, unit: Unit): number {
  const [, numeral, suffix] = RANGE.exec(range) ?? [];
  const amount = Number(numeral);
  if (suffix === "%") return Math.abs(value * amount) / 100;
  const own = suffix === undefined ? unit : parseUnit(suffix);
  return own.kind === unit.kind ? amount * (own.scale / unit.scale) : Number.NaN;
}

function isObject(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function withLowerCaseKeys(row: unknown, context: z.RefinementCtx): unknown {
  if (!isObject(row)) return row;
  const fields = new Map(Object.entries(row).map(([key, value]) => [key.trim().toLowerCase(), value]));
  if (fields.size < Object.keys(row).length) context.addIssue("a key is set twice, in different letter case");
  return Object.fromEntries(fields);
}
