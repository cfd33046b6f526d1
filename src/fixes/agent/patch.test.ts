import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { aTask } from "../../../test/support/fix-agent.ts";
import { aRepository } from "../../../test/support/git.ts";
import { parseDiff } from "../../adapters/forge/diff/parse.ts";
import { checkedPatch } from "./patch.ts";

const added = (path, text) => ({ path, original: null, text });
const check = (files, settings = {}, objections = []) =>
  checkedPatch(files, aTask({ settings }).settings, async () => objections);

test.each([
  ["nothing", [], {}, "changes nothing"],
  ["too many files", [added("a", ""), added("b", "")], { maxFiles: 1 }, "fix.maxFiles"],
  ["too many lines in all", [added("a", "1\n2\n"), added("b", "3\n")], { maxLines: 2 }, "fix.maxLines"],
  [
    "too many removed lines",
    [{ path: "a", original: "1\n2\n3\n", text: null }],
    { maxLines: 2 },
    "fix.maxLines",
  ],
  ["one endless line", [added("a", "x".repeat(2_000))], { maxLines: 2 }, "fix.maxLines"],
])("a patch of %s is refused", async (_name, files, settings, why) => {
  expect(await check(files, settings)).toEqual({ refusals: [expect.stringContaining(why)] });
});

test("a patch at the limits passes, unless a rule objects", async () => {
  const [files, limits] = [[added("a", "1\n2\n"), added("b", "")], { maxFiles: 2, maxLines: 2 }];
  expect(await check(files, limits)).toHaveProperty("diff");
  expect(await check(files, limits, ["No."])).toEqual({ refusals: ["No."] });
});

test("git applies the diff to the byte, and Reeve reads it", async () => {
  const texts = [null, "", "a\nb\n", "a\nc", "\uFEFFa\r\nb\r\n", "-- a\n\\ b\rc\n"];
  const files = texts
    .flatMap((original) => texts.map((text) => ({ original, text })))
    .filter(({ original, text }) => original !== text)
    .map((file, index) => ({ ...file, path: `${["plain", "a b/c d", "\u00FC"][index % 3]}${index}` }));
  const { root, git, write } = aRepository(Object.fromEntries(files.map((it) => [it.path, it.original])));
  const { diff } = await check(files, { maxFiles: 99 });
  write({ "fix.patch": diff });
  git("apply", "fix.patch");
  const textOf = (file) => (existsSync(file) ? readFileSync(file, "utf8") : null);
  expect(files.map(({ path }) => textOf(join(root, path)))).toEqual(files.map(({ text }) => text));
  expect(parseDiff(diff, "the fix").files.map(({ path }) => path)).toEqual(files.map(({ path }) => path));
});
