import { expect, test, vi } from "vitest";
import {
  APPROVES,
  account,
  aReader,
  aSnapshot,
  aThread,
  minute,
  REQUESTS,
} from "../../../test/support/readiness.ts";
import { readStatements } from "../../comments/model/read.ts";
import { remembered } from "../../comments/remembered.ts";
import { marker } from "../../domain/own.ts";
import { Policy } from "../../policy/schema.ts";
import { accountsToVet, objectionsTo } from "./objections.ts";

const BLOCKS = "The query takes its input unescaped.";
const WAITS = "Legal has to see this.";
const CLEAR = "All is well now.";
const PREVIEW = "Deploy Preview for widgets is ready! https://deploy-preview-7--widgets.netlify.app";
const OWN = `${marker("review")}\n${BLOCKS}`;
const identity = { self: account("reeve"), appId: undefined };

/** Who holds it, once a model has read what there is to read. */
async function sources(snapshot, change = {}) {
  const facts = {
    snapshot,
    identity,
    policy: Policy.parse({}),
    writers: new Set(["writer", "other", "reeve"]),
    approvals: [],
    overriddenAt: undefined,
    readings: {},
    ...change,
  };
  const reader = aReader({ [BLOCKS]: "change", [WAITS]: "wait", [CLEAR]: "withdraws" });
  const { readings } = await readStatements(objectionsTo(facts).inForce, {}, reader);
  const { fixed, inferred } = objectionsTo({ ...facts, readings });
  return [...new Set([...fixed, ...inferred].map(({ source }) => source))];
}

const overridden = (at) => ({ overriddenAt: minute(at), approvals: [{ by: "other", at: minute(at) }] });
const listed = (...bots) => ({ policy: Policy.parse({ readiness: { bots } }) });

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
  ["so does the author's wish to wait", [["author", WAITS]], ["author"]],
  ["a writer's marker outlives an override", [["writer", "Do not merge."]], ["writer"], overridden(2)],
  [
    "and the model cannot lift it",
    [
      ["writer", "Do not merge."],
      ["writer", CLEAR],
    ],
    ["writer"],
  ],
  [
    "their `/reeve unhold` can",
    [
      ["writer", "Do not merge."],
      ["writer", "/reeve unhold"],
    ],
    [],
  ],
  [
    "a writer withdraws in their own words",
    [
      ["writer", WAITS],
      ["writer", CLEAR],
    ],
    [],
  ],
  [
    "nobody else can",
    [
      ["writer", WAITS],
      ["other", CLEAR],
      ["author", CLEAR],
    ],
    ["writer"],
  ],
  [
    "nor can words that they only quote",
    [
      ["writer", WAITS],
      ["writer", `> ${CLEAR}\n\nHm.`],
    ],
    ["writer"],
  ],
  [
    "or that are hidden in their comment",
    [
      ["writer", WAITS],
      ["writer", `Hm. <!-- ${CLEAR} -->`],
    ],
    ["writer"],
  ],
  [
    "or an older comment, edited",
    [
      ["writer", CLEAR, { editedAt: minute(9) }],
      ["writer", WAITS],
    ],
    ["writer"],
  ],
  [
    "what is said again stands again",
    [
      ["writer", WAITS],
      ["writer", CLEAR],
      ["writer", WAITS],
    ],
    ["writer"],
  ],
  [
    "an LGTM for one part is prose",
    [
      ["writer", WAITS],
      ["writer", "The docs:\n\nLGTM"],
    ],
    ["writer"],
  ],
  [
    "it yields to their approval",
    [
      ["writer", BLOCKS],
      ["writer", "", APPROVES],
    ],
    [],
  ],
  ["and to their own command", [["other", BLOCKS]], [], overridden(2)],
  ["whose own words are still read", [["other", `/reeve approve\n\n${WAITS}`]], ["other"], overridden(1)],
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
  ["a writer's objection in prose holds", [["writer", WAITS]], ["writer"]],
  ["until an override", [["writer", WAITS]], [], overridden(2)],
  ["a stance is left to the gate", [["writer", BLOCKS, REQUESTS]], []],
  ["a hidden comment does not count", [["writer", BLOCKS, { hidden: true }]], []],
  ["nor does Reeve's own", [["reeve", OWN]], []],
  ["the person whose token it is does", [["reeve", BLOCKS]], ["reeve"]],
  ["a pasted marker exempts nobody", [["writer", OWN]], ["writer"]],
])("comments: %s", async (_name, said, expected, facts = {}) => {
  expect(await sources(aSnapshot(said), facts)).toEqual(expected);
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
  ["nor a wish to wait", aThread([["writer", WAITS]], { resolved: true, resolvedBy: "other" }), ["writer"]],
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
])("threads: %s", async (_name, thread, expected, facts = {}) => {
  expect(await sources(aSnapshot([], { threads: [thread] }), facts)).toEqual(expected);
});

test("each person who has written is vetted once", () => {
  const said = [
    ["objector", BLOCKS],
    ["objector", WAITS],
    ["a[bot]", BLOCKS],
    ["reeve", OWN],
  ];
  const threads = [aThread([["asker", "Hm."]], { resolved: true })];
  expect(accountsToVet(aSnapshot(said, { threads }), identity)).toEqual(["objector", "asker"].map(account));
});

test("the results used last are remembered, and no more", () => {
  const inner = vi.fn((text) => text.toUpperCase());
  const read = remembered(inner, 2);
  for (const text of "abacab") read(text);
  expect(inner.mock.calls.flat()).toEqual([..."abcb"]);
});

test.each([
  ["/reeve hold", []],
  ["/reeve hold this breaks the export", []],
  [`/reeve ask ${BLOCKS} Why?`, []],
  [`/reeve ask why?\n${BLOCKS}`, ["writer"]],
  ["/reeve dismiss 1a2b3c4d not a bug. It would fail otherwise.", []],
  [`/reeve hold\n${BLOCKS}`, ["writer"]],
  [`/reeve approve ${WAITS}`, ["writer"]],
  ["/reeve hold: waiting for QA", []],
  ["/reeve dismiss 1a2b3c4d\n/reeve hold", []],
  [`/reeve dismiss 1a2b3c4d ${BLOCKS}`, []],
  [`/reeve dismiss: 1a2b3c4d ${BLOCKS}`, []],
  [`/reeve ask, ${BLOCKS}`, []],
  [`/reeve dismiss: 1a2b3c4d ${WAITS}`, ["writer"]],
  [`/reeve dismiss: 1a2b3c4d\n${BLOCKS}`, ["writer"]],
  [`/reeve approve: ${BLOCKS}`, ["writer"]],
  [`/reeve object: ${BLOCKS}`, ["writer"]],
  ["- /reeve hold", ["writer"]],
  ["**/reeve hold**", ["writer"]],
])("a command is no objection, but what Reeve would not obey is: %j", async (body, expected) => {
  expect(await sources(aSnapshot([["writer", body]]))).toEqual(expected);
});

test.each(["/reeve hold", "/reeve hold: release freeze"])(
  "%j holds from a listed bot with no write access, whose commands are refused",
  async (body) => {
    expect(await sources(aSnapshot([["freezer", body]]), listed("freezer"))).toEqual(["freezer"]);
    expect(await sources(aSnapshot([["writer", body]]), listed("writer"))).toEqual([]);
    expect(await sources(aSnapshot([["author", body]]))).toEqual([]);
  },
);

test("a hold in a review's body, where no command is obeyed, holds", async () => {
  expect(await sources(aSnapshot([["writer", "/reeve hold", { state: "commented" }]]))).toEqual(["writer"]);
});

test.each([
  ["writer", "/reeve dismiss 1a2b3c4d wrong", []],
  ["writer", BLOCKS, ["writer"]],
  ["stranger", BLOCKS, []],
])("in Reeve's own thread, %s says %s", async (login, body, expected) => {
  const threads = [
    aThread([
      ["reeve", `${marker("finding 1a2b3c4d")}\n${BLOCKS}`],
      [login, body],
    ]),
  ];
  expect(await sources(aSnapshot([], { threads }))).toEqual(expected);
});

test("a hold in a resolved thread is vetted, and stands until its writer approves after it", async () => {
  const threads = [aThread([["writer", "Do not merge", { createdAt: minute(5) }]], { resolved: true })];
  const approvedAt = (at) => aSnapshot([["writer", "", { ...APPROVES, createdAt: minute(at) }]], { threads });
  expect(accountsToVet(approvedAt(4), identity)).toEqual([account("writer")]);
  expect([await sources(approvedAt(4)), await sources(approvedAt(6))]).toEqual([["writer"], []]);
});

test("a hold that was edited in holds, since the loop obeys a comment only once", async () => {
  expect(await sources(aSnapshot([["writer", "/reeve hold", { editedAt: minute(5) }]]))).toEqual(["writer"]);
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
  [{ body: "Widens the box.\n\nDo not merge yet." }, ["author"]],
  [{ body: `Widens the box. ${WAITS}` }, ["author"]],
  [{ title: `Fix the width. ${WAITS}` }, ["author"]],
  [{ body: "- [ ] Do not merge" }, []],
  [{ body: WAITS }, [], overridden(5)],
  [{ body: `Fixes a crash. ${BLOCKS}` }, []],
  [{ body: "Do not merge", author: account("renovate[bot]") }, []],
])("what the pull request itself says: %j", async (change, expected, facts = {}) => {
  expect(await sources(aSnapshot([], { pull: { ...aSnapshot().pull, ...change } }), facts)).toEqual(expected);
});
