import { expect, test } from "vitest";
import {
  APPROVES,
  aCheck,
  account,
  aSnapshot,
  aThread,
  minute,
  NO_LISTS,
  REQUESTS,
} from "../../../test/support/readiness.ts";
import { readComment } from "../../comments/guess/read.ts";
import { marker } from "../../domain/own.ts";
import { renderReview } from "../../review/markdown.ts";
import { assess } from "./assess.ts";

const BLOCKS = "Must fix: SQL injection";
const CLEAR = "All checks passed";
const PREVIEW = "Deploy Preview for widgets is ready! https://deploy-preview-7--widgets.netlify.app";
const CHAT = "Thanks for working on this, I have been looking forward to it for a long time.";

function reportOn(state, { policy = {}, bot = undefined, ...reading } = {}) {
  return assess(
    { state, source: "forge", viewer: undefined, insiders: new Set(), ...reading },
    { policy: { ...NO_LISTS, ...policy }, bot, read: readComment },
  );
}
const summary = ({ blockers }) =>
  blockers.map(({ priority, kind, source }) => `${priority} ${kind} ${source}`);
const pull = (change) => ({ pull: { ...aSnapshot().pull, ...change } });

test.each([
  ["a healthy one is ready", {}, [], "maintainer"],
  ["conflicts", { conflicts: "some" }, ["P0 conflict mergeability"], "author"],
  ["a timed-out check", { checks: [aCheck("failed", { detail: "timed_out" })] }, ["P0 check ci"], "author"],
  [
    "a request from nobody named",
    { reviewDecision: "changes-requested" },
    ["P0 changes-requested reviews"],
    "author",
  ],
  ["an open thread", { threads: [aThread([["kim", "Hm."]])] }, ["P1 thread kim"], "author"],
  ["a resolved thread", { threads: [aThread([["kim", BLOCKS]], { resolved: true })] }, [], "maintainer"],
  ["an outdated thread", { threads: [aThread([["kim", BLOCKS]], { outdated: true })] }, [], "maintainer"],
  ["a hold in the title", pull({ title: "[Do not merge] Try" }), ["P1 human-comment author"], "author"],
  ["a hold by label", pull({ labels: ["do-not-merge"] }), ["P1 human-comment do-not-merge"], "maintainer"],
  ["a draft", pull({ draft: true }), ["P2 draft draft"], "author"],
  [
    "a cancelled run of Reeve's job",
    { checks: [aCheck("failed", { name: "reeve", detail: "cancelled", job: {} })] },
    [],
    "maintainer",
  ],
  ["a pending check", { checks: [aCheck("pending")] }, ["P2 pending ci"], "ci"],
  ["a required check that is silent", { requiredChecks: [{ name: "e2e" }] }, ["P2 pending e2e"], "ci"],
  ["unreadable checks", { checks: undefined }, ["P2 unknown checks"], "maintainer"],
  ["mergeability not computed", { conflicts: "unknown" }, ["P2 unknown mergeability"], "forge"],
  [
    "a missing approval",
    { reviewDecision: "required", protection: "blocked" },
    ["P2 approvals reviews"],
    "reviewers",
  ],
  [
    "protection that gives no reason",
    { protection: "blocked" },
    ["P2 unknown branch protection"],
    "maintainer",
  ],
  [
    "unreadable protection",
    { protection: "unknown", requiredChecks: undefined },
    ["P2 unknown branch protection"],
    "maintainer",
  ],
  ["a branch that is behind", { protection: "behind" }, ["P2 pending branch protection"], "author"],
  ["merged", { ...pull({ state: "merged" }), conflicts: "unknown" }, ["P2 unknown state"], "nobody"],
  [
    "the worst comes first",
    { ...pull({ draft: true }), conflicts: "some" },
    ["P0 conflict mergeability", "P2 draft draft"],
    "author",
  ],
])("the forge's state: %s", (_name, change, expected, move) => {
  const report = reportOn(aSnapshot([], change));
  expect(summary(report)).toEqual(expected);
  expect(report).toMatchObject({
    priority: expected[0]?.slice(0, 2) ?? "P3",
    ready: expected.length === 0,
    move,
  });
});

test("a file that says nothing is not blocked, and what it lacks is named", () => {
  const report = reportOn({ pull: {} }, { source: "file" });
  expect(report.ready).toBe(true);
  expect(report.notKnown).toEqual(expect.arrayContaining(["checks", "conflicts", "reviews", "comments"]));
});

const ci = (login) => [`P1 ci-comment ${login}`];
const human = (login) => [`P1 human-comment ${login}`];

test.each([
  ["denials and zero counts", [["a[bot]", "No blocking issues. 0 failed. Removed the debug output."]], []],
  [
    "a deploy preview hides nothing",
    [
      ["a[bot]", BLOCKS],
      ["netlify[bot]", PREVIEW],
    ],
    ci("a[bot]"),
  ],
  [
    "a sticky comment dates from its edit",
    [
      ["a[bot]", BLOCKS, { editedAt: minute(9) }],
      ["b[bot]", CLEAR],
    ],
    ci("a[bot]"),
  ],
  [
    "each bot counts on request",
    [
      ["a[bot]", BLOCKS],
      ["b[bot]", CLEAR],
    ],
    ci("a[bot]"),
    { policy: { perBot: true } },
  ],
  ["a review's body is on its track", [["a[bot]", BLOCKS, { state: "commented" }]], ci("a[bot]")],
  [
    "an empty review supersedes nothing",
    [
      ["a[bot]", BLOCKS],
      ["b[bot]", "", { state: "commented" }],
    ],
    ci("a[bot]"),
  ],
  ["a name that ends in -bot", [["Tal-BOT", BLOCKS]], ci("Tal-BOT")],
  ["unless policy lists it", [["tal-bot", BLOCKS]], human("tal-bot"), { policy: { humans: ["Tal-Bot"] } }],
  [
    "a listed bot, however it is spelt",
    [["jenkins", BLOCKS]],
    ci("jenkins"),
    { policy: { bots: ["app/jenkins"] } },
  ],
  ["an App's bare login in a file", [["claude", BLOCKS]], ci("claude"), { source: "file" }],
  ["the same login, unflagged by a forge", [["claude", BLOCKS]], human("claude")],
  ["a short objection", [["kim", BLOCKS]], human("kim")],
  [
    "another's chat and approval",
    [
      ["kim", BLOCKS],
      ["lee", CHAT],
      ["lee", "LGTM", APPROVES],
    ],
    human("kim"),
  ],
  [
    "the author's reply",
    [
      ["kim", BLOCKS],
      ["author", "Fixed, LGTM now"],
    ],
    human("kim"),
  ],
  [
    "the objector's own chat",
    [
      ["kim", BLOCKS],
      ["kim", CHAT],
    ],
    human("kim"),
  ],
  [
    "the objector's approval",
    [
      ["kim", BLOCKS],
      ["kim", "", APPROVES],
    ],
    [],
  ],
  [
    "the objector's withdrawal",
    [
      ["kim", BLOCKS],
      ["kim", "LGTM"],
    ],
    [],
  ],
  [
    "every objection since the approval",
    [
      ["kim", "", APPROVES],
      ["kim", BLOCKS],
      ["kim", "Do not merge"],
    ],
    [...human("kim"), ...human("kim")],
  ],
  [
    "deleted accounts are not one person",
    [
      [null, BLOCKS],
      [null, "LGTM"],
    ],
    human("ghost"),
  ],
  ["the author's account of a bug", [["author", BLOCKS]], []],
  ["the author's hold", [["author", "do not merge"]], human("author")],
  [
    "hidden and dismissed",
    [
      ["kim", BLOCKS, { hidden: true }],
      ["lee", BLOCKS, { state: "dismissed" }],
    ],
    [],
  ],
  [
    "a request is reported once, and outlives a comment",
    [
      ["kim", BLOCKS, REQUESTS],
      ["kim", "LGTM"],
    ],
    ["P0 changes-requested kim"],
  ],
  ["so is a bot's", [["a[bot]", BLOCKS, REQUESTS]], ["P0 changes-requested a[bot]"]],
  [
    "a request, then an approval",
    [
      ["kim", BLOCKS, REQUESTS],
      ["kim", "", APPROVES],
    ],
    [],
  ],
])("comments: %s", (_name, said, expected, setting = {}) => {
  expect(summary(reportOn(aSnapshot(said), setting))).toEqual(expected);
});

test("a request for changes lists its problems, and is the reviewer's move after a push", () => {
  const report = reportOn(aSnapshot([["kim", BLOCKS, REQUESTS]], pull({ head: "c".repeat(40) })));
  expect(report.blockers[0].problems).toMatchObject([{ text: expect.stringContaining("SQL injection") }]);
  expect(report.move).toBe("reviewers");
});

test("an approval with a demand is worth a look", () => {
  expect(reportOn(aSnapshot([["kim", BLOCKS, APPROVES]]))).toMatchObject({
    ready: true,
    worthALook: [{ login: "kim" }],
  });
});

const FINDINGS = [
  { path: "src/a_b|c.ts", line: 3, severity: "blocker", message: "Uses *x* < y in a.io & [z] <sub>#1" },
  { path: "", line: 1, severity: "major", message: "Has no test" },
  { path: "b.ts", line: 9, severity: "nit", message: "Rename it" },
].map((finding) => ({ id: "", source: "model:quality", ...finding }));

function reeveComment(decision, commit = "aaaaaaa") {
  const verdict = {
    decision,
    reason: "6. **Decision:** APPROVE",
    category: "bugfix",
    complete: true,
    findings: FINDINGS,
    review: null,
  };
  return `${marker("review")}\n## Review of ${commit}\n\n${renderReview(verdict)}`;
}

test("Reeve's review is read back as it was rendered, whichever bot spoke last", () => {
  const report = reportOn(
    aSnapshot([
      ["reeve[bot]", reeveComment("request-changes", "1234567")],
      ["b[bot]", CLEAR],
    ]),
  );
  const [blocker, major, nit] = FINDINGS;
  const placed = ({ message, path, line }) => ({ text: message, path, line });
  expect(summary(report)).toEqual(ci("reeve[bot]"));
  expect(report.comments.own).toMatchObject([
    {
      decision: "REQUEST CHANGES",
      isForOlderCommit: true,
      findings: [placed(blocker), { text: major.message }],
      suggestions: [placed(nit)],
    },
  ]);
});

test.each([
  ["the viewer", { viewer: account("kim") }, 1],
  ["an insider", { insiders: new Set(["kim"]) }, 1],
  ["the named account", { bot: "Kim" }, 1],
  ["a stranger", {}, 0],
])("a marked comment by %s", (_name, setting, own) => {
  const report = reportOn(
    aSnapshot([
      ["reeve[bot]", reeveComment("close")],
      ["kim", reeveComment("approve")],
    ]),
    setting,
  );
  expect(report.comments.own).toHaveLength(1 + own);
  expect(report.comments.human.total).toBe(1 - own);
  expect(summary(report).filter((line) => line.includes("ci-comment"))).toEqual(ci("reeve[bot]"));
});

const HOLD = ["kim", "/reeve hold"];

test.each([
  [
    "outlives an unhold that was edited in",
    [HOLD, ["lee", "/reeve unhold", { editedAt: minute(9) }]],
    human("kim"),
  ],
  ["stands", [HOLD, ["kim", CHAT]], human("kim")],
  ["ends with its writer's unhold", [HOLD, ["kim", "/reeve unhold"]], []],
  ["ends with its writer's approval", [HOLD, ["kim", "", APPROVES]], []],
  ["ends with a maintainer's unhold", [HOLD, ["lee", "/reeve unhold"]], []],
  [
    "ends with it in any form that Reeve obeys",
    [
      ["kim", "/reeve hold: for QA"],
      ["lee", "/reeve unhold: QA is done"],
    ],
    [],
  ],
  ["outlives a stranger's unhold", [HOLD, ["author", "/reeve unhold"]], human("kim")],
  ["outlives a quoted unhold", [HOLD, ["lee", "> /reeve unhold"]], human("kim")],
  ["outlives an earlier unhold", [["lee", "/reeve unhold"], HOLD], human("kim")],
  [
    "leaves its reasons",
    [
      ["kim", `/reeve hold\n\n${BLOCKS}`],
      ["lee", "/reeve unhold"],
    ],
    human("kim"),
  ],
])("`/reeve hold` %s", (_name, said, expected) => {
  expect(summary(reportOn(aSnapshot(said), { insiders: new Set(["lee"]) }))).toEqual(expected);
});

const FINDING = `${marker("finding 1a2b3c4d")}\n${BLOCKS}`;
const found = ["reeve[bot]", FINDING];

test.each([
  ["alone", [found], []],
  ["with the author's answer", [found, ["author", "The old query was broken too."]], []],
  ["with a command", [found, ["kim", "/reeve dismiss 1a2b3c4d this is wrong"]], []],
  ["with an objection", [found, ["kim", "Please fix this."]], ["P1 thread kim"]],
  ["with a withdrawn objection", [found, ["kim", "Please fix this."], ["kim", "LGTM"]], []],
  ["or of a question that waits", [["kim", "/reeve ask why?"]], ["P1 thread kim"]],
  [
    "or of an answered one",
    [
      ["kim", "/reeve ask why?"],
      ["reeve[bot]", `${marker("answer 0")}\nSo.`],
    ],
    [],
  ],
  ["forged by someone else", [["kim", FINDING]], ["P1 thread kim"]],
])("the thread of a finding, %s", (_name, said, expected) => {
  const own = [
    ["reeve[bot]", reeveComment("approve")],
    ["reeve[bot]", `${marker("findings")}\n${BLOCKS}`, { state: "commented" }],
  ];
  expect(summary(reportOn(aSnapshot(own, { threads: [aThread(said)] })))).toEqual(expected);
});
