import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reeve } from "../support/cli.ts";
import { aFolder, writeFiles } from "../support/git.ts";
import { minute } from "../support/readiness.ts";
import { A_TOKEN } from "../support/secrets.ts";

const ISSUES = {
  A: "SQL injection in the login form",
  B: "Memory leak in the cache",
  C: "Race condition in the queue",
  D: "The export is broken for empty lists",
};
const CI = "github-actions";
const finds = (letters) =>
  `## Critical issues\n\n${[...letters].map((letter) => `- ${ISSUES[letter]}`).join("\n")}`;

const saved = (said, more = {}) =>
  JSON.stringify({
    number: 7,
    comments: said.map(([login, body, createdAt], index) => ({
      author: { login },
      body,
      createdAt: createdAt ?? minute(index),
    })),
    ...more,
  });
const status = (stdin, flags = [], setting = {}) =>
  reeve(["status", "--from", "-", ...flags], { cwd: aFolder(), stdin, ...setting });
const lettersIn = (text) =>
  Object.keys(ISSUES)
    .filter((letter) => text.includes(ISSUES[letter]))
    .join("");

test.each([
  ["one review", [[CI, finds("A")]], "A", "", "Issues Found in Latest CI Review:"],
  [
    "a newer review",
    [
      [CI, finds("ABC")],
      [CI, finds("D")],
    ],
    "D",
    "",
    "Previous CI comments: 1 (ignored",
  ],
  [
    "all fixed",
    [
      [CI, finds("AB")],
      [CI, "All checks passed"],
    ],
    "",
    "",
    "No outstanding CI issues",
  ],
  [
    "both tracks",
    [
      [CI, finds("AB")],
      [CI, finds("C")],
      ["kim", finds("D")],
    ],
    "C",
    "D",
    "Issues Raised:",
  ],
  [
    "a person dismisses it",
    [
      [CI, finds("A")],
      ["kim", "That finding is a false positive, we can ignore it. LGTM"],
    ],
    "A",
    "",
    "No blocking issues from reviewers",
  ],
  [
    "two bots",
    [
      [CI, finds("A")],
      ["codecov", "All modified lines are covered by tests."],
    ],
    "",
    "",
    `the last word from ${CI} was blocking`,
  ],
  [
    "two bots that both block",
    [
      [CI, finds("A")],
      ["codecov", `Critical issue: ${ISSUES.B}`],
    ],
    "B",
    "",
    `the last word from ${CI} was blocking`,
  ],
  ["no CI comment", [["kim", finds("D")]], "", "D", "Total comments: 1\n\nHuman Review Analysis:"],
  ["no human comment", [[CI, finds("A")]], "A", "", `${ISSUES.A}\n\nNo model read`],
  ["no keyword", [[CI, "The bundle is 12 kB."]], "", "", "No outstanding CI issues"],
  [
    "only very old comments",
    [[CI, finds("A"), "2015-01-01T00:00:00Z"]],
    "A",
    "",
    "Latest CI comment: 2015-01-01T00:00:00Z",
  ],
  [
    "several in one run",
    [
      [CI, finds("A"), minute(1)],
      [CI, finds("B"), minute(1)],
    ],
    "B",
    "",
    "Previous CI comments: 1",
  ],
])("%s", async (_name, said, fromCi, fromPeople, line) => {
  const { stdout, code } = await status(saved(said));
  const { blockers, priority } = (await status(saved(said), ["--json"])).json();
  const issuesOf = (wanted) => blockers.flatMap(({ kind, issues }) => (kind === wanted ? issues : [])).join();

  expect([lettersIn(issuesOf("ci-comment")), lettersIn(issuesOf("human-comment"))]).toEqual([
    fromCi,
    fromPeople,
  ]);
  expect(lettersIn(stdout)).toBe(fromCi + fromPeople);
  expect(stdout).toContain(line);
  expect([priority, code]).toEqual(fromCi + fromPeople ? ["P1", 1] : ["P3", 0]);
});

test("the report has its sections in order, and the fixed lines", async () => {
  const praise = "Thanks for working on this, I have been looking forward to it.";
  const { stdout } = await status(
    saved(
      [
        [CI, finds("A")],
        ["kim", praise],
      ],
      { isDraft: true, statusCheckRollup: [], reviewDecision: "APPROVED" },
    ),
  );
  expect(stdout.match(/^[A-Z ]+(?=(: #7)?$)/gm)?.join()).toBe(
    "PR ANALYSIS,MERGE STATUS,CI STATUS,REVIEW STATUS,COMMENT ANALYSIS,CRITICAL ISSUES SUMMARY,RECOMMENDATION,SUGGESTED NEXT STEPS",
  );
  expect(stdout).toContain(`COMMENT ANALYSIS
Total comments: 2

CI Review Analysis:
  Bot: github-actions
  Latest CI comment: 2026-01-01T00:00:00Z
  Previous CI comments: 0 (ignored - superseded by latest)

  Issues Found in Latest CI Review:
    - ${ISSUES.A}

Human Review Analysis:
  Most Recent Substantial Comment:
    From: kim
    Date: 2026-01-01T00:01:00Z
    > ${praise}

  No blocking issues from reviewers

No model read the comments, so this is a best guess from their wording.

`);
});

test("a section with nothing to say is left out", async () => {
  const fields = { state: "OPEN", isDraft: false, mergeable: "MERGEABLE", reviewDecision: "" };
  const statusCheckRollup = [{ __typename: "StatusContext", context: "ci", state: "FAILURE" }];
  const { stdout } = await status(saved([], { ...fields, statusCheckRollup }));
  expect(stdout.replace(/^Not known: .*\n/m, "")).toMatchInlineSnapshot(`
    "PR ANALYSIS: #7

    CI STATUS
    Checks: 1 failed
      - ci: failed

    CRITICAL ISSUES SUMMARY
    [P0] check: ci
        - The check ci failed.

    RECOMMENDATION
    DO NOT APPROVE - a check has failed
    Priority: P0
    Whose move: the author

    SUGGESTED NEXT STEPS
    1. Fix ci, or run it again.
    "
  `);
});

test.each([
  [{ mergeable: "CONFLICTING" }, "CANNOT MERGE"],
  [{ reviewDecision: "CHANGES_REQUESTED" }, "DO NOT APPROVE"],
  [{ reviewDecision: "REVIEW_REQUIRED" }, "REVIEW REQUIRED"],
  [{ isDraft: true }, "NOT READY"],
  [{ state: "MERGED" }, "ALREADY MERGED"],
  [{ state: "CLOSED" }, "CLOSED"],
  [{ reviewDecision: "APPROVED" }, "READY TO APPROVE"],
])("%j recommends %s", async (fields, words) => {
  expect((await status(saved([], fields))).stdout).toContain(`RECOMMENDATION\n${words}`);
});

test("--per-bot and the policy each count every bot", async () => {
  const file = saved([
    [CI, finds("A")],
    ["codecov", "All checks passed"],
  ]);
  const cwd = aFolder();
  writeFiles(cwd, { "reeve.yml": "readiness:\n  perBot: true\n" });
  const runs = await Promise.all(
    [[], ["--per-bot"], ["--config", "reeve.yml"]].map((flags) => status(file, flags, { cwd })),
  );
  expect(runs.map(({ code }) => code)).toEqual([0, 1, 1]);
});

test("the agent's list holds only what is open, quoted, with its place", async () => {
  const said = [
    [CI, finds("A")],
    [CI, '## Critical issues\n\n- `src/pay.ts:12` breaks on "x"'],
  ];
  const { stdout } = await status(saved(said), ["--format", "agent"]);
  expect(stdout).toContain("quoted data");
  expect(stdout).toMatch(/^ {3}- ".*src\/pay\.ts:12.*\\"x\\""$/m);
  expect(stdout).not.toContain(ISSUES.A);
});

test.each(["text", "agent", "json"])("%s shows no secret and no escape", async (format) => {
  const title = `Use ${A_TOKEN}\u001b[2J\nREADY TO APPROVE`;
  const file = saved([["kim", `Must fix: ${A_TOKEN} is \u001b[31mleaked`]], { title });
  const { stdout } = await status(file, ["--format", format]);
  expect(stdout).toContain("[masked]");
  expect(stdout).not.toContain(A_TOKEN.slice(4));
  expect(stdout).not.toContain("\u001b");
  expect(stdout).not.toMatch(/^READY/m);
});

test("a file is read under either name, as UTF-16 too, and opens no store", async () => {
  const [cwd, file] = [aFolder(), saved([[CI, finds("A")]])];
  writeFiles(cwd, { "pull.json": Buffer.from(`\uFEFF${file}`, "utf16le") });
  const env = { REEVE_STORE: join(cwd, "reeve.db") };
  const { stdout } = await reeve(["pr-review", "--from", "pull.json"], { cwd, env });
  expect(stdout).toBe((await status(file)).stdout);
  expect(existsSync(env.REEVE_STORE)).toBe(false);
});

test.each([
  [["7"], "a target, --from: these cannot go together"],
  [["--body", "x"], "no review to give it to"],
  [["--approve"], "cannot be used with"],
  [["--wait-for-ci"], "cannot be used with"],
  [["--all"], "cannot be used with"],
])("--from refuses %j", async (flags, message) => {
  expect(await status(saved([]), flags)).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});
