import { afterAll, beforeEach, expect, test } from "vitest";
import { aChange, aPatch } from "../../../../test/support/changes.ts";
import { PLANTED, reviewerOn } from "../../../../test/support/model-review.ts";
import {
  allFixed,
  approval,
  objection,
  startScriptedModel,
} from "../../../../test/support/scripted-model.ts";
import { relocated } from "./relocated.ts";

const server = await startScriptedModel();
const review = reviewerOn(server);
afterAll(() => server.stop());
beforeEach(() => server.reset());

/** Each word is a line. */
const code = (words: string) => `${words.replaceAll(" ", "();\n")}();\n`;
const edit = (before: string, after: string) => ({ "src/widget.ts": [code(before), code(after)] });
const about = (quote: string, line: number) => objection({ quote, line });

function reviewed(files, reply, options = {}) {
  server.always(reply);
  return review(aChange(files), options);
}
const after = (first, more = {}) => ({
  earlier: { review: first, mayReuse: false, codeChanged: true },
  ...more,
});
const placesIn = ({ opinion }) =>
  opinion.findings.map(({ line, removed, anchor }) =>
    removed ? `old ${removed.line}-${removed.endLine} at ${line}` : `new ${line}-${anchor?.endLine}`,
  );

const TWICE = "a check b c d e f g h i check j";
const NEITHER = edit(TWICE, "a b c d e f g h i j");
const ONLY_FIRST = edit(TWICE, "a b c d e f g h i check j");
const ONLY_SECOND = edit(TWICE, "a check b c d e f g h i j");
const MOVED = edit("a check b c d e f", "a b c d e check f");

test.each([
  ["the first of two alike", NEITHER, "check();", 2, "old 2-2 at 2"],
  ["the second", NEITHER, "check();", 11, "old 11-11 at 10"],
  ["no quote", NEITHER, "", 2, "old 2-2 at 2"],
  ["with the lines around it", NEITHER, "i();\ncheck();\nj();", 9, "old 11-11 at 10"],
  ["around a line that stays", edit("a x b y c", "a b c"), "x();\nb();\ny();", 2, "old 2-4 at 2"],
  ["where moved code was", MOVED, "check();", 2, "old 2-2 at 2"],
  ["where it is", MOVED, "check();", 6, "new 6-6"],
  ["by its sign", MOVED, "-check();", 6, "old 2-2 at 2"],
  ["removed and added lines", edit("a x b", "a y z b"), "a();\nx();\ny();\nz();", 1, "new 2-3"],
  ["a deleted file", { "src/widget.ts": [code("a b"), null] }, "b();", 2, "old 2-2 at 2"],
])("a quote is placed: %s", async (_name, files, quote, line, place) => {
  expect(placesIn(await reviewed(files, about(quote, line)))).toEqual([place]);
});

test("the line in its place has a finding of its own, and a dismissal of one leaves the other", async () => {
  const files = edit("a x b", "a y b");
  const both = approval({
    findings: ["x();", "y();"].map((quote) => ({
      ...{ path: "src/widget.ts", line: 2, quote },
      ...{ severity: "major", aspect: "quality", message: "This fails." },
    })),
  });
  const first = await reviewed(files, both);
  expect(placesIn(first).sort()).toEqual(["new 2-2", "old 2-2 at 2"]);
  const [one, other] = first.opinion.findings;
  for (const [dismissed, left] of [
    [one, other],
    [other, one],
  ])
    expect((await reviewed(files, both, { dismissed: [dismissed] })).opinion.findings).toEqual([left]);
});

test.each([
  ["it is restored, and its like is not", NEITHER, 2, ONLY_SECOND, approval(), []],
  ["its like is restored", NEITHER, 11, ONLY_SECOND, approval(), ["old 11-11 at 11"]],
  ["its like is removed too", ONLY_SECOND, 11, NEITHER, approval(), ["old 11-11 at 10"]],
  [
    "the rest of the file is deleted",
    ONLY_FIRST,
    2,
    { "src/widget.ts": [code(TWICE), null] },
    approval(),
    ["old 2-2 at 2"],
  ],
  [
    "it is added elsewhere",
    ONLY_FIRST,
    2,
    { ...ONLY_FIRST, "src/b.ts": code("check") },
    approval(),
    ["old 2-2 at 2"],
  ],
  ["the model calls it fixed", ONLY_FIRST, 2, NEITHER, allFixed(), []],
])("after a push where %s", async (_name, before, line, files, reply, open) => {
  const first = await reviewed(before, about("check();", line));
  const second = await reviewed(files, reply, after(first));
  expect([placesIn(second), second.fixed.length]).toEqual([open, 1 - open.length]);
});

test("a dismissal does not pass to a like line once its own is restored", async () => {
  const dismissed = (await reviewed(NEITHER, about("check();", 2))).opinion.findings;
  expect(placesIn(await reviewed(ONLY_SECOND, about("check();", 11), { dismissed }))).toEqual([
    "old 11-11 at 11",
  ]);
});

test("one that was stored with no old lines stays open and gets them, and the model is told", async () => {
  const first = await reviewed(ONLY_FIRST, about("check();", 2));
  delete first.opinion.findings[0].removed;
  expect(placesIn(await reviewed(NEITHER, approval(), after(first)))).toEqual(["old 2-2 at 2"]);
  expect(server.reviews.at(-1).prompt).toContain("at src/widget.ts (removed code, old line 2): ");
});

test.each(["check", `use("${PLANTED}")`])("a rebase moves both of its numbers, case %#", async (line) => {
  const on = (lead: string) => edit(`${lead} a b c ${line} d`, `${lead} a b c d`);
  const first = await reviewed(on("p"), about("", 5));
  expect(placesIn(relocated(first, aPatch(on("p q r"))))).toEqual(["old 7-7 at 7"]);
});
