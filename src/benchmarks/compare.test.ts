import { readFileSync } from "node:fs";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { compare } from "./compare.ts";
import { markdownReport } from "./report.ts";
import { readResults } from "./results.ts";

/** Written by hyperfine 1.15 and Vitest 4.1. */
const sample = (name) =>
  readFileSync(new URL(`../../test/support/benchmarks/${name}.json`, import.meta.url), "utf8");
const read = (data) =>
  readResults(Buffer.from(typeof data === "string" ? data : JSON.stringify(data)), "a.json");
const one = (value, unit, range?, more?) => [{ name: "parse", value, unit, range, ...more }];
const rows = (base, head) => compare(read(base), read(head), 10).benchmarks;

test.each([
  [[100, "ms"], [111, "ms"], "regressed"],
  [[100, "ms"], [110, "ms"], "unchanged"],
  [[1, "s"], [1100, "ms"], "unchanged"],
  [[100, "ms"], [80, "ms"], "improved"],
  [[100, "ms", "± 12"], [120, "ms", "±16"], "noisy"],
  [[100, "ms", "± 12"], [121, "ms", "+/- 16"], "regressed"],
  [[200, "ms", "±15%"], [225, "ms"], "noisy"],
  [[1, "s", "± 30 ms"], [1.2, "s"], "regressed"],
  [[1, "s"], [1200, "ms", 30], "regressed"],
  [[1, "\u00b5s"], [1001, "ns/op"], "unchanged"],
  [[1, "\u03bcs"], [1, "Milliseconds"], "regressed"],
  [[1, "GiB"], [1170, "MB"], "unchanged"],
  [[1, "kB"], [1200, "bytes"], "regressed"],
  [[100, "ops/sec"], [80, "Hz"], "regressed"],
  [[100, "ops/s"], [100, "ops/ms"], "improved"],
  [[1, "GB/s"], [800, "MB/s"], "regressed"],
  [[100, "MB/s"], [100, "Mb/s"], "regressed"],
  [[60, "fps"], [30, "frames per second"], "regressed"],
  [[10, "Mops"], [5, "Mops"], "regressed"],
  [[1, "Mops/s"], [1000, "kops"], "unchanged"],
  [[2, "GFLOPS"], [1000, "MFLOP/s"], "regressed"],
  [[1, "kHz"], [1000, "ops/s"], "unchanged"],
  [[1, "MBps"], [8, "Mbps"], "unchanged"],
  [[9, "Mpps"], [4, "Mpps"], "regressed"],
  [[1, "errors/s"], [2, "errors/s"], "regressed"],
  [[1, "misses"], [2, "misses"], "regressed"],
  [[4, "cycles/byte"], [2, "cycles/byte"], "improved"],
  [[90, "score"], [70, "score", null, { better: "higher" }], "regressed"],
  [[5, "allocs/op"], [6, "allocs"], "regressed"],
  [[90, "score", null, { better: "Higher " }], [70, "score"], "regressed"],
  [[5, "ms"], [9, "ms", null, { better: "higher" }], "regressed"],
  [[0, "B"], [0, "B"], "unchanged"],
  [[0, "B"], [1, "B"], "regressed"],
  [[0, "B"], [1, "B", "±2"], "noisy"],
  [[0, "hz"], [1, "hz"], "improved"],
])("%j to %j is %s", (base, head, status) => {
  const { passed, benchmarks } = compare(read(one(...base)), read(one(...head)), 10);
  expect({ passed, status: benchmarks[0].status }).toEqual({ passed: status !== "regressed", status });
});

test("a vanished benchmark fails, and a new one does not", () => {
  const [few, more] = [read(one(1, "s")), read([...one(1, "s"), { name: "b", unit: "s", value: 1 }])];
  expect(compare(more, few, 10)).toMatchObject({ passed: false, benchmarks: [{}, { status: "vanished" }] });
  expect(compare(few, more, 10)).toMatchObject({ passed: true, benchmarks: [{}, { status: "new" }] });
});

test("an accent names the same benchmark however it is encoded", () => {
  const named = (name) => one(1, "s", null, { name });
  expect(rows(named("caf\u00e9"), named("cafe\u0301"))).toMatchObject([{ status: "unchanged" }]);
});

test("a time cannot be compared with a rate", () => {
  expect(() => rows(one(1, "ms"), one(1, "hz"))).toThrow('"hz", which cannot be compared with "ms"');
});

test.each(["score", "%", "", "x", "count", "bytes/cycle", "instructions/cycle", "ms/s", "$/hour"])(
  "%j does not say which way is better, and is refused with the way to say it",
  (unit) => {
    for (const base of [one(10, unit), one(1, "s", null, { name: "other" })])
      expect(() => rows(base, one(5, unit))).toThrow('Add "better": "higher" or "better": "lower"');
  },
);

test.each([
  [
    ["sha512", "sha512"],
    ["sha512 (threads=1)", "sha512 (threads=2)"],
  ],
  [
    ["1 to 2", "1 to 2"],
    ["1 to 2 (threads=1)", "1 to 2 (threads=2)"],
  ],
  [["sha512"], ["sha512 (threads=1)"]],
  [
    ["make -j1", "make -j2"],
    ["make -j1", "make -j2"],
  ],
])("a scan of %j over its threads is named %j", (commands, names) => {
  const results = commands.map((command, index) => ({
    command,
    mean: 1,
    parameters: { threads: `${index + 1}` },
  }));
  expect(read({ results }).measurements.map(({ name }) => name)).toEqual(names);
});

test("hyperfine gives its mean and standard deviation, and a scan its parameters", () => {
  const { mean, stddev } = JSON.parse(sample("hyperfine")).results[0];
  expect(read(sample("hyperfine")).measurements).toMatchObject([{ name: "nap", value: mean, noise: stddev }]);
  expect(read(sample("hyperfine-scan")).measurements).toMatchObject([
    { name: "x (n=1)" },
    { name: "x (n=2)" },
  ]);
});

test("Vitest's benchmarks are the same in another checkout", () => {
  const found = rows(sample("vitest"), sample("vitest").replaceAll("/project/", "/elsewhere/"));
  expect(found.map(({ name, status }) => `${name}: ${status}`)).toEqual([
    "src/a/sort.bench.js > top: unchanged",
    "src/a/sort.bench.js > lists > small > sort: unchanged",
    "src/b/sort.bench.js > top: unchanged",
    "src/b/sort.bench.js > lists > small > sort: unchanged",
  ]);
  const { moe } = JSON.parse(sample("vitest")).files[0].groups[0].benchmarks[0];
  expect(found[0].noise / moe).toBeCloseTo(Math.SQRT2);
});

const ROW = '{"name": "parse", "unit": "ms", "value": 1.5}';
test.each([
  ["UTF-16", Buffer.from(`\uFEFF[\r\n${ROW}\r\n]\r\n`, "utf16le")],
  ["one object", ROW],
  ["a wrapped list", `{"benchmarks": [${ROW}]}`],
  ["capitals and a quoted number", '[{"Name": "parse ", "Unit": "ms", "Value": "1.5"}]'],
  ["one object a line", `${ROW}\r\n\r\n${ROW.replace("parse", "other")}\n`],
])("a list saved as %s reads the same", (_name, saved) => {
  expect(readResults(Buffer.from(saved), "a.json").measurements[0]).toEqual(read(`[${ROW}]`).measurements[0]);
});

test.each([
  [" \n", "it is empty"],
  ["[]", "no benchmarks"],
  ['{"results": []}', "no benchmarks"],
  ["{}", "not benchmark results"],
  [`[${ROW}`, "a.json:1: the JSON breaks off"],
  [`${ROW}\n${ROW}\noops`, "a.json:3: this is not valid JSON"],
  [ROW.replace("}", ', "Value": 1}'), "a key is set twice"],
  ["{}\n".repeat(200_000), "more than 20,000 benchmarks"],
  [one(-1, "ms"), "took less than no time"],
  [one(1e308, "h"), "too large to be a measurement"],
  [one(1, "h", "1e308"), "cannot be read"],
  [Array.from({ length: 20_001 }, () => JSON.parse(ROW)), "more than 20,000 benchmarks"],
  [sample("hyperfine").replace('"command"', '"other"'), "results[0].command, expected a name"],
  [sample("hyperfine-scan").replace(/"n": ?"1"/, '"n": {"toString": 1}'), "results[0].parameters.n"],
  [`[${ROW}, ${ROW}]`, 'two benchmarks are named "parse"'],
  [ROW.replace("1.5", "1e999"), "[0].value, expected a finite number"],
  [ROW.replace("1.5", "NaN"), "NaN, which is no finite number"],
  [one(null, "ms"), "finite number"],
  [one("1,500", "ms"), "finite number"],
  [one(1, "ms", "some"), 'range "some"'],
  [one(1, "ms", "± 3 MB"), "cannot be read"],
  [sample("hyperfine-failed"), 'the command "false" failed'],
  [sample("vitest").replace('"mean"', '"other"'), "has no result"],
])("bad input %# is refused", (data, problem) => expect(() => read(data)).toThrow(problem));

test("a name stays text in its cell", () => {
  const results = read([
    { name: "a | b\n<img src=x> [c](//example.com)", unit: "x|y", value: 1, better: "lower" },
  ]);
  const html = new MarkdownIt({ html: true }).render(markdownReport(compare(results, results, 10)));
  expect(html).not.toMatch(/<img|<a /);
  expect(html).toContain("<td>unchanged</td>");
});
