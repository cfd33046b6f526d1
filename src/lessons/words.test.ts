import { expect, test } from "vitest";
import { commandIn } from "../engine/commands.ts";
import { lessonIn, reasonIn, wordsOf } from "./words.ts";

test.each([
  ["one line", "/reeve remember No docstrings.", "No docstrings."],
  ["what stands before is not taken", "Thanks!\n\n/reeve remember: No docstrings.", "No docstrings."],
  ["several lines", "/reeve remember\r\nOne.\r\n\r\n- two", "One.\n\n- two"],
  ["stars stay stars", "/reeve remember in **/a/**: x *y*", "in **/a/**: x *y*"],
  ["the next command ends it", "/reeve remember One.\n/reeve review\nTwo.", "One."],
  ["a mail's tail ends it", "/reeve remember One.\n\nOn Monday, Ann wrote:\n> Two.", "One."],
  ["one shown as code is passed over", "```\n/reeve remember One.\n```\n/reeve remember Two.", "Two."],
])("%s", (_name, body, words) => {
  expect(wordsOf({ ...commandIn({ body }), comment: { body } })).toBe(words);
});

test.each([
  ["No docstrings.", [], "No docstrings."],
  ["in src/db/**: Use the pool.", ["src/db/**"], "Use the pool."],
  ["In `Makefile`, *.{js,ts} and ./docs/:\nTabs.", ["**/Makefile", "**/*.{js,ts}", "docs/"], "Tabs."],
  ["in src/**, !*.gen.ts: Tabs.", ["src/**", "!**/*.gen.ts"], "Tabs."],
  ["In general: be brief.", [], "In general: be brief."],
  ["in code under src/: be brief.", [], "in code under src/: be brief."],
  ["in https://a.test/b we say why", [], "in https://a.test/b we say why"],
])("the lesson in %j", (words, paths, text) => {
  expect(lessonIn(words)).toEqual({ paths, text });
});

test.each([
  ["", /nothing to remember/],
  ["in src/**:", /nothing to remember/],
  ["x".repeat(1_001), /1,000 characters/],
  [`in ${[..."abcdefghijk"].map((name) => `${name}/`).join(" ")}: Tabs.`, /10 paths/],
  ["in /: Tabs.", /no valid glob/],
])("what is no lesson says why (%#)", (words, why) => {
  expect(lessonIn(words)).toMatch(why);
});

test.each([
  ["0a1b2c3d", ""],
  ["`0a1b2c3d`, `4e5f6a7b`. 👍", ""],
  ["0a1b2c3d - We want no docstrings.", "We want no docstrings."],
  ["`0a1b2c3d` `pad` is never null.", "`pad` is never null."],
  ["0a1b2c3d\n\nOne,\ntwo.\n\nOtherwise it looks good.", "One,\ntwo."],
  ["That is our style.", "That is our style."],
])("the reason in %j", (words, reason) => {
  expect(reasonIn(words)).toBe(reason);
});
