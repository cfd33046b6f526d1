import { z } from "zod";
import { messageOf, UsageError } from "../domain/errors.ts";
import { decodeText } from "../text/decode.ts";
import { clip } from "../text/words.ts";
import { parseUnit, type Unit } from "./units.ts";

/** `noise` is the ± that the tool reports, in the value's unit. */
export type Measurement = { name: string; unit: Unit; value: number; noise: number };
export type Results = { place: string; measurements: Measurement[] };

type Refuse = (problem: string, cure: string) => never;

const FORMATS = "Give hyperfine's --export-json, Vitest's --outputJson, or a list of {name, unit, value}.";
const NUMERAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const RANGE = /^(?:±|\+\/?-|stddev:?)?\s*([\d.]+(?:e[+-]?\d+)?)\s*([%\p{L}].*)?$/iu;

const Amount = z.preprocess(
  (value) => (typeof value === "string" && NUMERAL.test(value.trim()) ? Number(value) : value),
  z.number({ error: "expected a finite number, such as 1234.5" }),
);
const Name = z.string().trim().min(1, "expected a name");

const Hyperfine = z.object({
  results: z.array(
    z.object({
      command: Name,
      mean: Amount,
      stddev: Amount.nullish(),
      exit_codes: z.array(z.number().nullable()).default([]),
      parameters: z.record(z.string(), z.unknown()).default({}),
    }),
  ),
});

const VitestBenchmark = z.object({ name: Name, mean: Amount.optional(), rme: Amount.default(0) });
const VitestGroup = z.object({ fullName: z.string(), benchmarks: z.array(VitestBenchmark) });
const Vitest = z.object({
  files: z.array(z.object({ filepath: z.string().default(""), groups: z.array(VitestGroup) })),
});

const Plain = z.array(
  z.preprocess(
    withLowerCaseKeys,
    z.object({
      name: Name,
      unit: z.string(),
      value: Amount,
      range: z.union([z.string(), z.number()]).nullish(),
      better: z.enum(["lower", "higher"]).optional(),
    }),
  ),
);

export function readResults(bytes: Uint8Array, place: string): Results {
  const refuse: Refuse = (problem, cure) => {
    throw new UsageError({ place, problem, cure });
  };
  // Some systems write an accent as a character of its own, which would make another name.
  const text = decodeText(bytes).trim().normalize("NFC");
  const measurements = measurementsIn(parseJson(text, refuse), refuse);
  if (measurements.length === 0) refuse("it holds no benchmarks", "Check that they ran.");
  const names = new Set<string>();
  for (const { name } of measurements) {
    if (names.has(name)) refuse(`two benchmarks are named ${quoted(name)}`, "Give each a name of its own.");
    names.add(name);
  }
  return { place, measurements };
}

export const quoted = (text: string) => JSON.stringify(clip(text, 200));

/** One document, or one object a line as a shell loop writes them. */
function parseJson(text: string, refuse: Refuse): unknown {
  if (text === "") refuse("it is empty", "Check that the benchmarks ran.");
  const faults: string[] = [];
  for (const candidate of [text, `[${text.match(/\S.*/g)?.join(",")}]`]) {
    try {
      return JSON.parse(candidate);
    } catch (error) {
      faults.push(messageOf(error).replace(/\s+/g, " "));
    }
  }
  const [, constant] = /: ?(-?(?:NaN|Infinity))\b/.exec(text) ?? [];
  if (constant)
    refuse(`it holds ${constant}, which is no finite number`, "Fix that benchmark and run again.");
  return refuse(`it is not valid JSON (${faults[0]})`, FORMATS);
}

function measurementsIn(data: unknown, refuse: Refuse): Measurement[] {
  const parse = <T extends z.ZodType>(schema: T, input: unknown): z.infer<T> => {
    const { success, data: parsed, error } = schema.safeParse(input);
    if (success) return parsed;
    const [issue] = error.issues;
    return refuse(`at ${z.core.toDotPath(issue?.path ?? [])}, ${issue?.message}`, FORMATS);
  };
  const fields = new Map(isObject(data) ? Object.entries(data) : []);
  const wrapped = fields.get("benchmarks") ?? fields.get("results");
  if (fields.has("files")) return fromVitest(parse(Vitest, data), refuse);
  if (Array.isArray(wrapped) && wrapped.some((row) => isObject(row) && "command" in row)) {
    return fromHyperfine(parse(Hyperfine, data), refuse);
  }
  const list = fields.has("value") ? [data] : (wrapped ?? data);
  if (!Array.isArray(list)) return refuse("these are not benchmark results", FORMATS);
  return parse(Plain, list).map((row) => fromPlain(row, refuse));
}

function fromHyperfine({ results }: z.infer<typeof Hyperfine>, refuse: Refuse): Measurement[] {
  return results.map(({ command, mean, stddev, exit_codes, parameters }) => {
    if (exit_codes.some((code) => code !== 0)) {
      refuse(`the command ${quoted(command)} failed, so its time says nothing`, "Fix it and measure again.");
    }
    // A scan under one --command-name repeats that name.
    const unnamed = Object.entries(parameters).filter(([, value]) => !command.includes(String(value)));
    const name = [command, ...unnamed.map(([key, value]) => `(${key}=${value})`)].join(" ");
    return { name, unit: parseUnit("s"), value: mean, noise: stddev ?? 0 };
  });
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
  if (!Number.isFinite(noise)) {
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

function withLowerCaseKeys(row: unknown): unknown {
  if (!isObject(row)) return row;
  return Object.fromEntries(Object.entries(row).map(([key, value]) => [key.trim().toLowerCase(), value]));
}
