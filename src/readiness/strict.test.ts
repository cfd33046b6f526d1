import { expect, test, vi } from "vitest";
import {
  APPROVES,
  account,
  aSnapshot,
  aThread,
  minute,
  NO_LISTS,
  REQUESTS,
} from "../../test/support/readiness.ts";
import { marker } from "../domain/own.ts";
import { readComment } from "./reading/read.ts";
import { remembered } from "./remembered.ts";
import { accountsToVet, strictBlockers } from "./strict.ts";

const BLOCKS = "Must fix: SQL injection";
const CLEAR = "All checks passed";
const UNSURE = "Why does this retry twice?";
const PREVIEW = "Deploy Preview for widgets is ready! https://deploy-preview-7--widgets.netlify.app";
const OWN = `${marker("review")}\n${BLOCKS}`;
const identity = { self: account("reeve"), appId: undefined };

const sources = (snapshot, facts = {}) =>
  strictBlockers({
    snapshot,
    identity,
    policy: NO_LISTS,
    writers: new Set(["writer", "other", "reeve"]),
    approvals: [],
    overriddenAt: undefined,
    ...facts,
  }).map(({ source }) => source);

const overridden = (at) => ({ overriddenAt: minute(at), approvals: [{ by: "other", at: minute(at) }] });
const listed = (...bots) => ({ policy: { ...NO_LISTS, bots } });

test.each([
  ["a bot's blocker stands", [["a[bot]", BLOCKS]], ["a[bot]"]],
  [
    "the same bot clears it",
    [
      ["a[bot]", BLOCKS],
      ["a[bot]", CLEAR],
    ],
    [],
  ],
  [
    "another bot does not",
    [
      ["a[bot]", BLOCKS],
      ["b[bot]", CLEAR],
    ],
    ["a[bot]"],
  ],
  [
    "nor its own notice",
    [
      ["a[bot]", BLOCKS],
      ["a[bot]", PREVIEW],
    ],
    ["a[bot]"],
  ],
  [
    "nor a writer's approval",
    [
      ["a[bot]", BLOCKS],
      ["writer", "LGTM", APPROVES],
    ],
    ["a[bot]"],
  ],
  [
    "an edit dates a comment",
    [
      ["a[bot]", BLOCKS, { editedAt: minute(9) }],
      ["a[bot]", CLEAR],
    ],
    ["a[bot]"],
  ],
  ["a later override lifts it", [["a[bot]", BLOCKS]], [], overridden(2)],
  ["an earlier one does not", [["a[bot]", BLOCKS]], ["a[bot]"], overridden(0)],
  [
    "a name makes no bot",
    [
      ["some-bot", BLOCKS],
      ["codecov", BLOCKS],
    ],
    [],
  ],
  ["a listed bot counts", [["Jenkins", BLOCKS]], ["Jenkins"], listed("jenkins")],
  ["a person cannot pass as a listed App", [["lint", BLOCKS]], [], listed("lint[bot]")],
  [
    "a stranger does not count",
    [
      ["stranger", "Do not merge"],
      [null, BLOCKS],
    ],
    [],
  ],
  ["the author's hold does", [["author", "Do not merge"]], ["author"], overridden(2)],
  ["the author's other words do not", [["author", BLOCKS]], []],
  ["a writer's objection outlives an override", [["writer", BLOCKS]], ["writer"], overridden(2)],
  [
    "it yields to their approval",
    [
      ["writer", BLOCKS],
      ["writer", "", APPROVES],
    ],
    [],
  ],
  ["and to their own command", [["other", BLOCKS]], [], overridden(2)],
  ["whose reasons are no objection", [["other", `/reeve approve\n\n${BLOCKS}`]], [], overridden(1)],
  ["an objection in that same second stands", [["other", BLOCKS]], ["other"], overridden(1)],
  [
    "an old approval, edited, releases nothing",
    [
      ["writer", "LGTM", { editedAt: minute(9) }],
      ["writer", BLOCKS],
    ],
    ["writer"],
  ],
  ["an approval with a demand holds", [["writer", BLOCKS, APPROVES]], ["writer"]],
  ["a writer's unsure comment holds", [["writer", UNSURE]], ["writer"]],
  ["until an override", [["writer", UNSURE]], [], overridden(2)],
  ["a stance is left to the gate", [["writer", BLOCKS, REQUESTS]], []],
  ["a hidden comment does not count", [["writer", BLOCKS, { hidden: true }]], []],
  ["nor does Reeve's own", [["reeve", OWN]], []],
  ["the person whose token it is does", [["reeve", BLOCKS]], ["reeve"]],
  ["a pasted marker exempts nobody", [["writer", OWN]], ["writer"]],
])("comments: %s", (_name, said, expected, facts = {}) => {
  expect(sources(aSnapshot(said), facts)).toEqual(expected);
});

test.each([
  ["a writer's blocks", aThread([["writer", "Hm."]]), ["writer"], overridden(5)],
  ["resolved", aThread([["writer", BLOCKS]], { resolved: true }), []],
  ["an outdated remark does not", aThread([["writer", "Hm."]], { outdated: true }), []],
  ["a push clears no objection", aThread([["writer", BLOCKS]], { outdated: true }), ["writer"]],
  ["nor a bot's blocker", aThread([["a[bot]", BLOCKS]], { outdated: true }), ["a[bot]"]],
  ["which an override lifts", aThread([["a[bot]", BLOCKS]], { outdated: true }), [], overridden(5)],
  ["a stranger's outdated objection does not count", aThread([["stranger", BLOCKS]], { outdated: true }), []],
  [
    "resolved by the author",
    aThread([["writer", BLOCKS]], { resolved: true, resolvedBy: "author" }),
    ["writer"],
  ],
  ["or by an unnamed App", aThread([["writer", BLOCKS]], { resolved: true, resolvedBy: null }), ["writer"]],
  ["resolved by a reviewer", aThread([["writer", BLOCKS]], { resolved: true, resolvedBy: "other" }), []],
  ["resolving lifts no hold", aThread([["writer", "Do not merge"]], { resolved: true }), ["writer"]],
  ["not even the author's", aThread([["author", "Do not merge"]], { resolved: true }), ["author"]],
  ["its writer's command does", aThread([["other", "Do not merge"]], { resolved: true }), [], overridden(5)],
  ["a hold that Reeve obeys is left to it", aThread([["writer", "/reeve hold"]], { resolved: true }), []],
  [
    "a stranger's does not",
    aThread([
      ["stranger", BLOCKS],
      ["author", "Why?"],
    ]),
    [],
  ],
  [
    "unless a writer joins it",
    aThread([
      ["stranger", BLOCKS],
      ["writer", "True."],
    ]),
    ["writer"],
  ],
  ["a bot's blocks", aThread([["a[bot]", "Hm."]]), ["a[bot]"]],
  ["until an override", aThread([["a[bot]", BLOCKS]]), [], overridden(5)],
  [
    "Reeve's own does not",
    aThread([
      ["reeve", OWN],
      ["writer", "Done."],
    ]),
    [],
  ],
])("threads: %s", (_name, thread, expected, facts = {}) => {
  expect(sources(aSnapshot([], { threads: [thread] }), facts)).toEqual(expected);
});

test("only people with something standing are vetted, each once", () => {
  const said = [
    ["objector", BLOCKS],
    ["objector", UNSURE],
    ["fan", "Thanks!"],
    ["content", BLOCKS],
    ["content", "", APPROVES],
    ["author", "Do not merge"],
    ["a[bot]", BLOCKS],
    ["reeve", OWN],
  ];
  const threads = [aThread([["asker", "Hm."]]), aThread([["answered", "Hm."]], { resolved: true })];
  expect(accountsToVet(aSnapshot(said, { threads }), identity)).toEqual(["objector", "asker"].map(account));
});

test("the readings used last are remembered, and no more", () => {
  const inner = vi.fn(readComment);
  const read = remembered(inner, 2);
  for (const body of "abacab") read(body, { login: "writer", track: "human" });
  expect(inner.mock.calls.map(([body]) => body)).toEqual([..."abcb"]);
});

test.each([
  ["/reeve hold", []],
  ["/reeve hold this breaks the export", []],
  ["/reeve ask why is this wrong?", []],
  ["/reeve dismiss 1a2b3c4d not a bug. It would fail otherwise.", []],
  ["/reeve hold\nthis breaks the export", ["writer"]],
  ["- /reeve hold", ["writer"]],
  ["**/reeve hold**", ["writer"]],
])("a command is no objection, but what Reeve would not obey is: %j", (body, expected) => {
  expect(sources(aSnapshot([["writer", body]]))).toEqual(expected);
});

test("a hold in a review's body, where no command is obeyed, holds", () => {
  expect(sources(aSnapshot([["writer", "/reeve hold", { state: "commented" }]]))).toEqual(["writer"]);
});

test.each([
  ["writer", "/reeve dismiss 1a2b3c4d wrong", []],
  ["writer", "Do not merge until this is fixed.", ["writer"]],
  ["stranger", "Do not merge until this is fixed.", []],
])("in Reeve's own thread, %s says %s", (login, body, expected) => {
  const threads = [
    aThread([
      ["reeve", `${marker("finding 1a2b3c4d")}\n${BLOCKS}`],
      [login, body],
    ]),
  ];
  expect(sources(aSnapshot([], { threads }))).toEqual(expected);
});

test("a hold in a resolved thread is vetted, and stands until its writer approves after it", () => {
  const threads = [aThread([["writer", "Do not merge", { createdAt: minute(5) }]], { resolved: true })];
  const approvedAt = (at) => aSnapshot([["writer", "", { ...APPROVES, createdAt: minute(at) }]], { threads });
  expect(accountsToVet(approvedAt(4), identity)).toEqual([account("writer")]);
  expect([sources(approvedAt(4)), sources(approvedAt(6))]).toEqual([["writer"], []]);
});

test("a hold that was edited in holds, since the loop obeys a comment only once", () => {
  expect(sources(aSnapshot([["writer", "/reeve hold", { editedAt: minute(5) }]]))).toEqual(["writer"]);
});

test.each([
  [{ title: "[DO NOT MERGE] Try a wider box" }, ["author"]],
  [{ title: "Try a wider box (don't merge)" }, ["author"]],
  [{ title: "Do not merge: an experiment" }, ["author"]],
  [{ title: "DO NOT MERGE testing CI" }, ["author"]],
  [{ title: "WIP: widen the box" }, ["author"]],
  [{ title: "[wip] Widen the box" }, ["author"]],
  [{ title: "fix: do not merge adjacent cells" }, []],
  [{ title: "Wipe the cache" }, []],
  [{ labels: ["bug", "Do Not Merge"] }, ["Do Not Merge"], overridden(5)],
  [{ labels: ["do-not-merge/hold", "status: on hold"] }, ["do-not-merge/hold", "status: on hold"]],
  [{ labels: ["threshold", "swipe"] }, []],
  [{ body: "Widens the box.\n\nDo not merge until the server is out." }, ["author"]],
  [{ body: "Do not merge until the server is out." }, [], overridden(5)],
  [{ body: `Fixes a crash. ${BLOCKS}` }, []],
  [{ body: "Do not merge", author: account("a[bot]") }, []],
])("what the pull request itself says: %j", (change, expected, facts = {}) => {
  expect(sources(aSnapshot([], { pull: { ...aSnapshot().pull, ...change } }), facts)).toEqual(expected);
});
