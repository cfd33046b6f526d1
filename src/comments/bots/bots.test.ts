// These comments were written for the tests in each bot's format, and their labels are model-labelled.
import { expect, test } from "vitest";
import { readComment } from "../guess/read.ts";
import { FORMATS } from "./read.ts";

function outcome(login, body) {
  const reading = readComment(body, { login, track: "ci" });
  return reading.isNotice ? "notice" : reading.verdict;
}

const danger = (title, sign) =>
  `<table><thead><tr><th></th><th data-danger-table="true">${title}</th></tr></thead>\n<tbody><tr>\n<td>${sign}</td>\n<td>Add a changelog entry.</td>\n</tr></tbody></table>`;

test.each([
  ["claude[bot]", "### Code review\n\nFound 1 issue:\n\n1. The cursor skips a row", "blocking"],
  ["claude[bot]", "Claude Code is working…\n\n- [ ] Look for security issues", "notice"],
  ["chatgpt-codex-connector", "**![P1 Badge](https://x.test/p1) Keep the lock**", "blocking"],
  ["chatgpt-codex-connector", "**![P2 Badge](https://x.test/p2) Send the last page too**", "blocking"],
  ["chatgpt-codex-connector", "**![P3 Badge](https://x.test/p3) Fix the wrong comment**", "clear"],
  ["coderabbitai[bot]", "_⚠️ Potential issue_ | _🟡 Minor_\n\n**Name the language.**", "unsure"],
  ["coderabbitai[bot]", "_⚠️ Potential issue_ | _🟡 Minor_\n\nThis will throw on an empty list.", "blocking"],
  ["Copilot", "The index moves twice, so every other row is skipped.", "blocking"],
  ["Copilot", "## Pull request overview\n\nAdds a cache.\n\nCritical issue: it only grows.", "blocking"],
  ["openshift-ci", "Not all tests passed: the job `e2e` failed.", "blocking"],
  ["codecov", "## [Codecov](https://x.test) Report\n\nBlocker: the upload is empty.", "blocking"],
  ["coderabbitai[bot]", "_⚠️ Potential issue_ | _🟠 Major_\n\n**Close the file.**", "blocking"],
  ["coderabbitai[bot]", "**Actionable comments posted: 0**", "clear"],
  ["coderabbitai[bot]", "## Walkthrough\n\nThe job now fails on a timeout.", "notice"],
  ["Copilot", "## Pull Request Overview\n\nBroken links are reported.", "clear"],
  ["Copilot", "`count` is read before it is set, which will raise a NameError.", "blocking"],
  ["gemini-code-assist", "![high](https://x.test/h.svg)\n\nThe list is shared.", "blocking"],
  ["gemini-code-assist", "![medium](https://x.test/m.svg)\n\nConsider a constant.", "clear"],
  ["gemini-code-assist", "![medium](https://x.test/m.svg)\n\nThis will crash on an empty list.", "blocking"],
  ["cursor[bot]", "### Bug: Retry counter resets", "blocking"],
  ["greptile-apps", "<h3>Confidence Score: 1/5</h3>", "blocking"],
  ["sourcery-ai", "**issue (bug_risk):** The timer outlives the view.", "blocking"],
  ["codecov", "### :x: 2 Tests Failed:", "blocking"],
  ["codecov", ":x: Patch coverage is `91.2%` with `3 lines` in your changes missing coverage.", "clear"],
  ["sonarqubecloud", "**Quality Gate passed**\n\n3 New issues", "clear"],
  ["sonarqubecloud", "**Quality Gate failed**", "blocking"],
  ["github-actions", danger("Fails", ":no_entry_sign:"), "blocking"],
  ["github-actions", danger("Warnings", ":warning:"), "clear"],
  ["gitguardian", "GitGuardian has uncovered 1 secret in this change.", "blocking"],
  ["CLAassistant", "All committers have signed the CLA.", "clear"],
  ["bors", ":broken_heart: Test failed - linux", "blocking"],
  ["netlify[bot]", "### ❌ Deploy Preview for *shop* failed.", "blocking"],
  ["netlify[bot]", "### ✅ Deploy Preview for *shop* ready!", "notice"],
  ["changeset-bot", "### ⚠️ No Changeset found", "notice"],
  ["dependabot[bot]", "A newer version exists, so this one can't be merged.", "notice"],
])("%s: %s is %s", (login, body, expected) => {
  expect(outcome(login, body)).toBe(expected);
});

test.each([
  ["All checks passed", "clear"],
  ["## Previous issues resolved\n\n**New blocking issue:**\n- The name is unescaped", "blocking"],
  ["CI state `FAILURE`", "blocking"],
  ["The title needs to be adjusted.", "blocking"],
  ["Type error in src/a.ts:4", "blocking"],
  ["No blocking issues.\n\nThe build failed.", "unsure"],
  ["Coverage: 87%", "clear"],
  ["Coverage is below the threshold of 80%", "blocking"],
  ["Found 3 vulnerabilities", "blocking"],
  ["Tests: 40 passed, 0 failed", "clear"],
  ["Tests: 38 passed, 2 failed", "blocking"],
  ["| Passed | Failed |\n|-|-|\n| 40 | 0 |", "clear"],
  ["| Passed ✅ | Failed ❌ |\n|-|-|\n| 40 | 0 |", "clear"],
  ["| Passed | Failed |\n|-|-|\n| 38 | 2 |", "blocking"],
  ["| Job | Result |\n|-|-|\n| lint | ✅ |\n| e2e | ❌ |", "blocking"],
  ["## Test Results\n\n120 tests  118 ✅  2 💤  0 ❌", "clear"],
  ["## Test Results\n\n120 tests  117 ✅  3 ❌  1m ⏱️", "blocking"],
  ["#### Terraform Plan 📖`failure`", "blocking"],
  ["✖ 3 problems (0 errors, 3 warnings)", "clear"],
  ["### Critical Issues\n\nNone.\n\n### Suggestions\n\n- The error is swallowed", "clear"],
  ["## Critical issues (0)\n\n## Notes\n\n- Good tests", "clear"],
  ["### Must fix\n\n- Escape the name", "blocking"],
  ["<details><summary>🔴 Critical (1)</summary>\n\n- The key is in the URL\n\n</details>", "blocking"],
  ["### Resolved\n\n- SQL injection in search\n\n### Verdict\n\nApprove", "clear"],
  ["### Previous findings\n\n- The race condition is still there", "blocking"],
  ["### Issues\n\n- A timeout could crash the job\n\n**Verdict:** Approve", "clear"],
  ["Looks good overall.\n\n**Decision:** REQUEST CHANGES", "blocking"],
  ["```\nDecision: APPROVE\n```\n\nDecision: REQUEST CHANGES", "blocking"],
  ["## Security\n\n- ✅ No SQL injection\n- Input is checked to prevent path traversal", "clear"],
  ["This change fixes a critical bug in the scheduler. I have no feedback.", "clear"],
  ["Found 2 critical issues in the rate limit code.", "blocking"],
  ["### 1. Missing error handling (High)\n\nThe promise is dropped.", "blocking"],
  ["This branch has conflicts that must be resolved.", "blocking"],
  ["Conflicts have been resolved.", "clear"],
  ["The title does not follow Conventional Commits.", "blocking"],
  ["Commit 1a2b3c4 has no Signed-off-by line.", "blocking"],
  ["The following files are not formatted:\n\n- a.go", "blocking"],
  ["Possible performance regression was detected for `parse`.", "blocking"],
  ["Merging this will degrade performance by 30%", "blocking"],
  ["The job `linux` failed! See the log.", "blocking"],
  ["Thanks for the PR! If the build fails, please fix it.", "notice"],
  ["Welcome! Please make sure that you have signed off your commits and added tests.", "notice"],
  ["This has been marked as stale. Please remove the label or comment to keep it open.", "notice"],
  ["Preview is ready at https://preview.test", "notice"],
  ["Review in progress", "notice"],
])("any bot: %s is %s", (body, expected) => {
  expect(outcome("github-actions[bot]", body)).toBe(expected);
});

test.each(FORMATS.flatMap(({ logins }) => logins))("the login %s does not outweigh plain words", (login) => {
  for (const track of ["ci", "human"]) {
    expect(readComment("Critical issue: memory leak in cache", { login, track }).verdict).toBe("blocking");
  }
});

test("a person who pastes a bot's signature is still read as a person", () => {
  const body = "### Changeset detected\n\nDo not merge.";
  expect(readComment(body, { login: "reviewer", track: "human" }).isHold).toBe(true);
});
