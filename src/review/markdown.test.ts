import { expect, test } from "vitest";
import { aFinding, aModelReview } from "../../test/support/pulls.ts";
import { renderReview } from "./markdown.ts";
import { verdictOf } from "./verdict.ts";

const render = (review, ruleFindings = []) => {
  const verdict = verdictOf({ category: "feature", ruleFindings, review });
  return renderReview(verdict);
};

test("what no model read is never shown as clean", () => {
  expect(render(null)).toContain("3. **Code quality:** not reviewed\n4. **Security:** not reviewed");
  expect(render(aModelReview({}, { unread: [{ path: "a.bin", reason: "binary" }] }))).toMatch(
    /Security:\*\* partly reviewed.*Not read:.*`a\.bin`/s,
  );
});

test.each([
  [[{ path: "a.ts", patch: "1" }], "partly reviewed"],
  [[], "not reviewed"],
])("a file that was left out is never called clear, though the change is approved (%#)", (read, word) => {
  const text = render(aModelReview({}, { read, leftOut: [{ path: "a.png", reason: "an image" }] }));
  expect(text).toContain(`3. **Code quality:** ${word}\n4. **Security:** ${word}`);
  expect(text).toContain("APPROVE");
});

const NO_TEST = aFinding({ source: "rule:missing-tests", severity: "minor", message: "No test changes." });

test.each([
  ["adequate", [], "adequate", false],
  ["missing", [NO_TEST], "missing", false],
  ["not-needed", [NO_TEST], "not needed", false],
  ["adequate", [NO_TEST], "adequate, apart from what is noted about tests", true],
  [
    "not-needed",
    [{ ...NO_TEST, severity: "major" }],
    "not needed, apart from what is noted about tests",
    true,
  ],
])(
  "the line on tests says what the model said, and fits the notes beside it (%#)",
  (tests, byRules, line, isNoted) => {
    const text = render(aModelReview({ tests }), byRules);
    expect(text).toContain(`**Tests:** ${line}\n`);
    expect(text.includes(NO_TEST.message)).toBe(isNoted);
  },
);

test("thousands of findings and files still fit in a comment, and the rest are counted", () => {
  const many = (make) =>
    Array.from({ length: 3_000 }, (_, index) => make(`src/${"|".repeat(400)}${index}.ts`));
  const findings = ["major", "nit"].flatMap((severity) =>
    many((path) => aFinding({ path, severity, message: "<".repeat(2_000) })),
  );
  const files = many((path) => ({ path, reason: "too large" }));
  const text = render(
    aModelReview({ findings, summary: "*".repeat(9_000) }, { unread: files, leftOut: files }),
  );
  expect(text.length).toBeLessThan(50_000);
  expect(text).toMatch(/- and 2\d{3} more/);
});
