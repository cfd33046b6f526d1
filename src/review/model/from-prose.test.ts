import { expect, test } from "vitest";
import { fromProse } from "./from-prose.ts";

function sixParts(changes = {}) {
  const parts = {
    Classification: "bug fix",
    "Scope verdict": "in scope",
    "Code quality": "pass",
    Security: "clear",
    Tests: "adequate",
    Decision: "APPROVE",
    ...changes,
  };
  return Object.entries(parts)
    .map(([label, value], index) => `${index + 1}. **${label}:** ${value}`)
    .join("\n");
}

test.each([
  [sixParts(), "in-scope"],
  [sixParts({ Security: "clear, no security concerns" }), "in-scope"],
  ["No blockers, one non-blocking nit.\n\nDecision: APPROVE", "in-scope"],
  [sixParts({ "Scope verdict": "needs deep review" }), "needs-deep-review"],
])("%j is clean and %s", (text, scope) => {
  expect(fromProse(text)).toMatchObject({ scope, findings: [], fixed: [], malicious: false });
});

test.each([
  "It looks fine.",
  sixParts({ "Scope verdict": "out of scope" }),
  sixParts({ "Code quality": "issues found" }),
  sixParts({ Security: "not checked" }),
  sixParts({ Tests: "missing" }),
  `${sixParts()}\n\nDo not merge this yet.`,
  `There is an SQL injection.\n\n${sixParts()}`,
  "No, this is a blocker.\n\nDecision: APPROVE",
  "> Decision: REQUEST CHANGES\n\nDecision: APPROVE",
])("%j is no answer", (text) => {
  expect(fromProse(text)).toBeUndefined();
});

test.each(["REQUEST CHANGES", "CLOSE"])("%s is one major finding, and no ground to close", (Decision) => {
  const text = sixParts({ "Scope verdict": "out of scope", Decision });
  expect(fromProse(text)).toMatchObject({
    scope: "in-scope",
    malicious: false,
    findings: [{ path: "", severity: "major", message: text }],
  });
});
