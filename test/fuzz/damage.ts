import fc from "fast-check";
import { UsageError } from "../../src/domain/errors.ts";

type Path = string[];

/** What `read` returns, or undefined if it refused in a few words. Any other exception is the test's failure. */
export function unlessRefused<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof UsageError && error.problem !== "" && error.message.length < 2_000) return undefined;
    throw error;
  }
}

const SCRAPS = [..."{}[]\",:\\\n\t\0-#&*!|>'%`?", "\ufeff", "\u00a0", "\u001b[", "null", "1e999", "---\n"];

/** The text with a few runs of bytes removed, replaced or doubled, in UTF-8 or UTF-16. */
export function damagedBytes(text: string): fc.Arbitrary<Buffer> {
  const scrap = fc.oneof(fc.constantFrom(...SCRAPS).map(Buffer.from), fc.uint8Array({ maxLength: 3 }));
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.nat(12), fc.option(scrap));
  return fc
    .tuple(
      fc.constantFrom<BufferEncoding>("utf8", "utf8", "utf8", "utf16le"),
      fc.array(edit, { minLength: 1, maxLength: 3 }),
    )
    .map(([encoding, edits]) =>
      edits.reduce(
        (bytes, [where, length, put]) => {
          const at = where % (bytes.length + 1);
          const rest = bytes.subarray(put ? at + (length % 3) * length : at);
          return Buffer.concat([bytes.subarray(0, at), put ?? bytes.subarray(at, at + length), rest]);
        },
        Buffer.from(text, encoding),
      ),
    );
}

/** As a download that broke off leaves it. */
export const cutShort = (text: string) =>
  fc.nat(text.length - 1).map((end) => Buffer.from(text.slice(0, end)));

const ODD_JSON = [
  ...["null", "true", "0", "-1", "-0", "1.5", "1e308", "-1e308", "1e999", "5e-324", "9007199254740993"],
  ...['""', '" "', '"0"', '"__proto__"', '"constructor"', '"\\ud800"', '"9999-99-99"', '"0000-01-01T00:00"'],
  ...["[]", "{}", "[null]", "[[]]", '{"nodes": [null]}', '{"toString": 1, "valueOf": 1}', '{"length": 1e9}'],
  '{"__proto__": {"polluted": true}}',
  `"${"x".repeat(5_000)}"`,
  ...[60, 5_000].flatMap((levels) => [
    "[".repeat(levels) + "]".repeat(levels),
    `${'{"a":'.repeat(levels)}1${"}".repeat(levels)}`,
  ]),
];

const laughs = [...Array(9).keys()].map((level) => `&l${level + 1} [${`*l${level}, `.repeat(9)}]`);
export const ODD_YAML = [
  ...["&a [*a]", "&a {b: *a}", "*nowhere", `[&l0 x, ${laughs.join(", ")}]`, "{<<: {a: 1}}", "{[a]: 1}"],
  ...[
    "!!set {a}",
    "!!omap [a: 1]",
    "!!binary aGk=",
    "!!timestamp 2026-01-01",
    "!!str 1",
    "!!int x",
    "!own x",
  ],
  ...[".inf", ".nan", "0x7fffffffffffffff", "~", "yes"],
];

function pathsIn(value: unknown, path: Path = []): Path[] {
  const inner = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return [path, ...inner.flatMap(([key, item]) => pathsIn(item, [...path, key]))];
}

type Harm = "replace" | "remove" | "repeat" | "__proto__" | "constructor";

/** Written by hand, since no object can hold a key twice. JSON is also YAML. */
function written(value: unknown, [step, ...rest]: Path, harm: Harm, odd: string): string {
  if (step === undefined) return odd;
  const isList = Array.isArray(value);
  const parts = Object.entries(value as object).flatMap(([key, item]) => {
    const part = (text: string, name = key) => (isList ? text : `${JSON.stringify(name)}: ${text}`);
    const whole = part(JSON.stringify(item));
    if (key !== step) return [whole];
    if (rest.length > 0 || harm === "replace") return [part(written(item, rest, harm, odd))];
    return harm === "remove" ? [] : [whole, part(odd, harm === "repeat" ? key : harm)];
  });
  return isList ? `[${parts.join(", ")}]` : `{${parts.join(",\n ")}}`;
}

/** The sample's text, with one part replaced by an odd value, removed, or given an odd neighbour. */
export function damagedStructure(sample: unknown, moreOdd: string[] = []) {
  const odd = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom(...ODD_JSON, ...moreOdd) },
    { weight: 1, arbitrary: fc.json({ maxDepth: 2 }) },
  );
  const harms = fc.constantFrom<Harm>("replace", "replace", "remove", "repeat", "__proto__", "constructor");
  return fc.noBias(fc.tuple(fc.constantFrom(...pathsIn(sample)), harms, odd)).map(([path, harm, text]) => ({
    path,
    harm,
    /** Whether all that the sample says is still there. */
    onlyAdds: path.length > 0 && harm !== "replace" && harm !== "remove",
    text: written(sample, path, harm, text),
  }));
}

/** Either kind of damage, to any of the samples. */
export function damaged(samples: unknown[], moreOdd: string[] = []): fc.Arbitrary<Buffer> {
  return fc.oneof(
    ...samples.flatMap((sample) => [
      damagedBytes(JSON.stringify(sample, null, 1)),
      damagedStructure(sample, moreOdd).map(({ text }) => Buffer.from(text)),
    ]),
  );
}
