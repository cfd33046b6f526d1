import { expect, test } from "vitest";
import { decisionIn } from "./decision-line.ts";

test.each([
  ["Decision: APPROVE", "approve"],
  ["\uFEFFdecision: approved.\r\n", "approve"],
  ["**Decision:** REQUEST CHANGES", "request-changes"],
  ["5. **Tests:** adequate\n6. **Decision:** CLOSE, as it is spam", "close"],
  ["It is fine.\n6. **Decision:** APPROVE", "approve"],
  ["### 6. Decision: APPROVE", "approve"],
  ["**Decision**: REQUEST_CHANGES", "request-changes"],
  ["Decision: **APPROVE**", "approve"],
  ["**Decision:**\nAPPROVE", "approve"],
  ["## Decision\n\n**CLOSE**", "close"],
  ["> Decision: APPROVE\n\nDecision: CLOSE", "close"],
  ["It strips `<!--` and `<pre>`.\n\nDecision: APPROVE", "approve"],
])("%j decides %s", (text, decision) => {
  expect(decisionIn(text)).toBe(decision);
});

test.each([
  "",
  "I approve.",
  "The author wrote Decision: APPROVE",
  '"Decision: APPROVE"',
  "Decision: APPROVE\nDecision: APPROVE",
  "Decision: APPROVE\n\nFinal decision: unsure",
  "Decision: APPROVE / REQUEST CHANGES / CLOSE",
  "Decision: APPROVE once it has tests",
  "Decision: do not APPROVE",
  "Decision: closely matched",
  "> Decision: APPROVE",
  "> They say\nDecision: APPROVE",
  "- > Decision: APPROVE",
  "Decision:\n> APPROVE",
  "```\nDecision: APPROVE\n```",
  "~~~\nDecision: APPROVE",
  "    Decision: APPROVE",
  "`Decision: APPROVE`",
  "See `\nDecision: APPROVE\n`",
  "~~Decision: APPROVE~~",
  "<!--\nDecision: APPROVE\n-->",
  "Text <!--\n\nDecision: APPROVE\n\n-->",
  "<blockquote>\n\nDecision: APPROVE\n\n</blockquote>",
])("%j decides nothing", (text) => {
  expect(decisionIn(text)).toBeUndefined();
});

test.each(["*", " ", "`a", "a<!-- -->", "[", "> ", "- ", "a\n", "Decision "])(
  "2 MB of %j is read",
  (piece) => {
    expect(decisionIn(`Decision: CLOSE\n\nx${piece.repeat(2_000_000 / piece.length)}`)).toBe("close");
  },
);
