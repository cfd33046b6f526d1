import fc from "fast-check";
import { expect, test } from "vitest";
import { compare } from "../../src/benchmarks/compare.ts";
import { markdownReport } from "../../src/benchmarks/report.ts";
import { readResults } from "../../src/benchmarks/results.ts";
import { cutShort, damaged, damagedStructure, unlessRefused } from "./damage.ts";
import { runs } from "./runs.ts";

const read = (content) => readResults(Buffer.from(content), "results.json");
const compared = (base, head) => unlessRefused(() => compare(read(base), read(head), 10));

const FORMATS = {
  "a list": (value) => [{ name: "parse", unit: "ms", value, range: "± 1", better: "lower" }],
  hyperfine: (mean) => ({
    results: [{ command: "parse", mean, stddev: 1, exit_codes: [0], parameters: { n: "1" } }],
  }),
  Vitest: (mean) => ({
    files: [
      { filepath: "/a.js", groups: [{ fullName: "a.js", benchmarks: [{ name: "parse", mean, rme: 1 }] }] },
    ],
  }),
};

test.each(Object.entries(FORMATS))("damage to %s is refused, or gives finite figures", (_name, format) => {
  const clean = JSON.stringify(format(100));
  fc.assert(
    fc.property(damaged([format(200)]), fc.boolean(), (bytes, isBase) => {
      const comparison = isBase ? compared(bytes, clean) : compared(clean, bytes);
      if (!comparison) return;
      const figures = comparison.benchmarks.flatMap(({ base, head, noise }) => [base, head, noise]);
      expect(figures.filter((figure) => !Number.isFinite(figure ?? 0))).toEqual([]);
      expect(markdownReport(comparison)).not.toBe("");
    }),
    runs(300),
  );
});

test.each(Object.entries(FORMATS))("in %s, only another measurement lifts a regression", (_name, format) => {
  const [base, slower] = [JSON.stringify(format(100)), JSON.stringify(format(200))];
  expect(compared(base, slower).passed).toBe(false);
  const isFigure = ({ path, harm }) =>
    harm === "replace" && /^(value|mean|range|stddev|rme)$/.test(path.at(-1));
  const heads = damagedStructure(format(200)).filter((damage) => !isFigure(damage));
  fc.assert(
    fc.property(
      fc.oneof(
        heads.map(({ text }) => text),
        cutShort(slower),
      ),
      (head) => !compared(base, head)?.passed,
    ),
    runs(300),
  );
});
