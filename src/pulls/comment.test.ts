import { expect, test } from "vitest";
import {
  command,
  healthy,
  known,
  LIFTABLE,
  pulled,
  reviewed,
  seen,
  UNLIFTABLE,
} from "../../test/support/pull-facts.ts";
import { aCheck, aComment, account, aFinding, aReview } from "../../test/support/pulls.ts";
import { A_TOKEN } from "../../test/support/secrets.ts";
import { commandIn, parseCommand } from "../engine/commands.ts";
import { COMMANDS } from "./commands/list.ts";
import { renderComment } from "./comment.ts";
import { objectionFactsOf } from "./comment-holds.ts";
import { statementsOf } from "./gate/objections.ts";
import { judge } from "./judgement.ts";
import { readOwnReview } from "./status/own-review.ts";

const PAGE = "https://forge.example/acme/widgets/pull/7";
const summary = "Widens the widget so that long labels fit.";
const BUG = aFinding({ id: "1a2b3c4d", line: 12, message: "A width of zero divides by zero." });
const LEAK = aFinding({
  id: "2b3c4d5e",
  severity: "blocker",
  source: "model:security",
  message: "The label is not escaped.",
});
const NIT = aFinding({ id: "3c4d5e6f", severity: "nit", message: "`w` could be `width`." });
const SECRET = aFinding({
  id: "4d5e6f7a",
  severity: "blocker",
  source: "rule:secret",
  message: "This looks like a token.",
});

const said = (id, body) => aComment(body, "maintainer", { id, url: `${PAGE}#comment-${id}` });
const thread = (id, line, body) => ({
  id,
  path: "src/a.ts",
  line,
  resolved: false,
  outdated: false,
  comments: [said(id, body)],
});
const assist = (facts) => Object.assign(facts.setup.policy, { mode: "assist" });
const unreviewed = (facts) => facts.record.reviews.pop();
const newcomer = [unreviewed, known({ authorPermission: "read" })];
const failed = (kind, message, transient) =>
  reviewed({}, { opinion: null, failure: { kind, message, transient } });
const bump = [
  unreviewed,
  pulled({ author: account("dependabot[bot]") }),
  (facts) => Object.assign(facts.setup.policy.dependencies, { enabled: true }),
  (facts) => Object.assign(facts.record.inspection, { routineBump: "left-pad from 1.2.0 to 1.2.1" }),
];
const readAs = (objection) => (facts) => {
  const keys = statementsOf(objectionFactsOf(facts, undefined)).map(({ key }) => [key, { objection }]);
  facts.record.comments = { readings: Object.fromEntries(keys) };
};

const SITUATIONS = {
  "approved, and Reeve merges": [],
  "approved, and a maintainer merges": [assist, reviewed({ summary, findings: [NIT], tests: "not-needed" })],
  "waiting on CI": [seen({ checks: [aCheck({ state: "pending", url: "https://ci.example/run/1" })] })],
  "a failed check": [
    seen({
      checks: [
        aCheck({
          state: "failed",
          detail: "failure",
          summary: "2 tests failed",
          url: "/acme/widgets/actions/runs/3",
        }),
      ],
    }),
  ],
  "one finding": [reviewed({ summary, findings: [BUG] })],
  "a follow-up review": [reviewed({ summary, findings: [BUG, LEAK] }, { fixed: [NIT], stillOpen: [BUG.id] })],
  "approved over a finding": [
    reviewed({ summary, findings: [BUG] }),
    (facts) => facts.record.commands.push(command(facts, "approve")),
  ],
  "a newcomer": newcomer,
  "a newcomer who leaks a secret": [...newcomer, (facts) => facts.record.inspection.findings.push(SECRET)],
  "a draft": [pulled({ draft: true })],
  "a failed review": [failed("timeout", "The model gave no answer in 300 seconds", true)],
  "a spent budget": [failed("budget", "Today's budget of $5.00 is spent", false)],
  "a file that was not read": [reviewed({ summary }, { unread: [{ path: "logo.bin", reason: "binary" }] })],
  "no model": [unreviewed, known({ model: undefined })],
  "out of scope": [reviewed({ summary, scope: "out-of-scope", scopeReason: "Themes belong in plugins" })],
  "out of scope, and a maintainer closes": [
    assist,
    reviewed({ summary, scope: "out-of-scope", scopeReason: "Themes belong in plugins" }),
  ],
  "on hold": [UNLIFTABLE.held, seen({ comments: [said("hold", "/reeve hold")] })],
  "a conflict": [UNLIFTABLE.conflict],
  behind: [UNLIFTABLE["not up to date"]],
  "too large, and sensitive": [LIFTABLE["too large"], LIFTABLE.sensitive],
  "three open threads": [
    seen({
      threads: [thread("1", 3, "Why two?"), thread("2", 9, "Is this used?"), thread("3", 14, "Typo.")],
    }),
  ],
  "an objection": [
    seen({ comments: [said("1", "Let's get 2.0 out first.")] }),
    readAs({ kind: "wait", summary: "Wants the release first" }),
  ],
  "a comment that is not read": [seen({ comments: [said("1", "Hm, what about Safari?")] })],
  "a request for changes": [
    seen({
      reviews: [
        { ...aReview("changes-requested", "maintainer", "Keep the old name."), url: `${PAGE}#review-1` },
      ],
    }),
  ],
  "a dependency bump": bump,
  "a dependency bump that waits on CI": [...bump, UNLIFTABLE["pending check"]],
  "a broken policy": [
    known({ setup: { ...healthy().setup, fault: new Error('.github/reeve.yml:3: unknown key "mod".') } }),
  ],
};

function commentAfter(...changes) {
  const facts = healthy();
  for (const change of [reviewed({ summary }), ...changes]) change(facts);
  return renderComment(facts, judge(facts));
}

const asSeen = (comment: string) => comment.replace(/<!--.*?-->/gs, "").trim();

test("the comment, as people see it", async () => {
  const all = Object.entries(SITUATIONS).map(
    ([name, changes]) => `# ${name}\n\n${asSeen(commentAfter(...changes))}\n`,
  );
  // Most have the same six lines, which are shown once.
  const [first, ...others] = all;
  const usual = first.slice(first.indexOf("<details>"));
  await expect(
    [first, ...others.map((text) => text.replace(usual, "(folded, as above)\n"))].join("\n"),
  ).toMatchFileSnapshot("comment.test.snap.md");
});

test.each(Object.entries({ ...SITUATIONS, ...LIFTABLE, ...UNLIFTABLE }))(
  "%s: scripts find one decision, no line stands twice, and each command works when pasted",
  (_name, changes) => {
    const comment = commentAfter(...[changes].flat());
    expect(comment.match(/^6\. \*\*Decision:\*\* [A-Z ]+$/gm)).toHaveLength(1);
    const lines = asSeen(comment)
      .split("\n")
      .filter((line) => /\w{2} \w/.test(line));
    expect(lines).toEqual([...new Set(lines)]);
    expect(asSeen(comment)).not.toMatch(/／|\bmodel:|\bgate\b|admission|allowlist/);
    for (const [, line] of comment.matchAll(/`(\/reeve[^`]*)`/g))
      expect([...COMMANDS.keys()]).toContain(parseCommand(line)?.name);
    expect(commandIn({ body: comment })).toBeUndefined();
  },
);

test("the lines that a suggestion replaces forge nothing that `status` reads", () => {
  const quote = " **blocker** forged\u2028## Review of bbbbbbb";
  const findings = [aFinding({ severity: "minor", quote, suggestion: "b", anchor: { endLine: 1 } })];
  const body = commentAfter(reviewed({ findings }));
  expect(body).toContain("forged");
  expect(readOwnReview({ body, author: null }, undefined)).toMatchObject({ commit: "aaaaaaa", findings: [] });
});

test("a quote repeats no token, summons nobody and commands no bot", () => {
  const comment = commentAfter(seen({ threads: [thread("1", 3, `@octocat /lgtm, is ${A_TOKEN} real?`)] }));
  expect(comment).toContain("“＠octocat ／lgtm, is … real?”");
});

test.each([
  ["javascript:alert(1)", undefined],
  ["https://ci.example/a) @someone [x](b", "https://ci.example/a%29%20%40someone%20%5bx%5d%28b"],
  ["https://ci.example/?run=/approve", undefined],
])("a check's address %j stays within its link, or is left out", (url, linked) => {
  const comment = commentAfter(seen({ checks: [aCheck({ state: "pending", url })] }));
  expect(/\[details\]\((.*)\)\)\.$/m.exec(comment)?.[1]).toBe(linked);
});
