import { expect, test } from "vitest";
import { closingNothing } from "./closing-words.ts";

test.each([
  "`Fixes #12`",
  "```\n// closes: acme/sub/app#12\n```",
  "Implementing   issue #12",
  "Resolved https://example.com/acme/app/-/issues/12",
  "Fix GL-12",
  "Fix [issue:12]",
  "Closes WIDGET-12",
])("%j reads the same, with no plain space after its verb", (text) => {
  expect(closingNothing(text)).toBe(text.replace(/(?<=(fix|clos|resolv|implement)\S*) /i, "\u00A0"));
});

test.each(["Fix the width", "See #12", "A prefix #12", "Fixes !12"])("%j is left as it is", (text) => {
  expect(closingNothing(text)).toBe(text);
});
