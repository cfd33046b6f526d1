import { expect, test } from "vitest";
import { editsOf, THE_FIX, THE_TEST } from "../../../test/support/fix-agent.ts";
import { testRunner } from "../../proof/runs.ts";
import { prove } from "./proof.ts";

const BOTH = { ...THE_FIX, ...THE_TEST };

async function proving(files, isBugFix, results) {
  const runs = [];
  const run = async (edits) => ({
    result: results[runs.push(edits.map(({ path }) => path)) - 1],
    output: "",
  });
  const proved = await prove(editsOf(files), isBugFix, run);
  return { runs, said: proved.proof ?? proved.reasons?.[0] ?? proved.broken.result };
}

test.each([
  ["a proved fix", BOTH, true, ["passed", "failed"], /^fails-then-passes$/],
  ["a feature", THE_FIX, false, ["passed"], /^passes$/],
  ["a feature that fails", THE_FIX, false, ["failed"], /fail with the patch/],
  ["no test", THE_FIX, true, [], /no test file/],
  ["only a deleted test", { ...THE_FIX, "test/zero.test.js": null }, true, [], /no test file/],
  ["no fix", THE_TEST, true, [], /no fix to prove/],
  ["a runner switched off", { ...THE_TEST, "package.json": "{}" }, true, [], /no fix to prove/],
  ["a test that shows nothing", BOTH, true, ["passed", "passed"], /pass without the fix/],
  ["a fix that fails", BOTH, true, ["failed"], /fail with the patch/],
  ["a time-out with the fix", BOTH, true, ["timed-out"], /out of time with the patch/],
  ["a time-out without it", BOTH, true, ["passed", "timed-out"], /proves nothing/],
  ["a broken run with the fix", BOTH, true, ["broken"], /^broken$/],
  ["a broken run without it", BOTH, true, ["passed", "broken"], /^broken$/],
])("%s", async (_name, files, isBugFix, results, expected) => {
  const { said, runs } = await proving(files, isBugFix, results);
  expect(said).toMatch(expected);
  expect(runs).toHaveLength(results.length);
});

test("the two runs differ only in the fix", async () => {
  const kept = { ...THE_TEST, "test/old.test.js": null, "vitest.config.ts": "", Makefile: "" };
  const { runs } = await proving({ ...THE_FIX, ...kept }, true, ["passed", "failed"]);
  expect(runs).toEqual([["src/add.js", ...Object.keys(kept)], Object.keys(kept)]);
});

test("the same edits are run again only if the sandbox broke", async () => {
  const results = ["broken", "failed", "passed"];
  const run = testRunner({ name: "", test: async () => ({ result: results.shift() }) }, async () => {});
  const seen = [await run([]), await run([]), await run([])];
  expect(seen.map(({ result }) => result)).toEqual(["broken", "failed", "failed"]);
});
