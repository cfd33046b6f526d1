import { expect, test } from "vitest";
import { aComment, account } from "../../../test/support/pulls.ts";
import { Policy } from "../../policy/schema.ts";
import { decide } from "./decide.ts";
import { ISSUE_RECORD } from "./record.ts";

const said = (role, id, body, mark) => ({ role, mark, comment: aComment(body, role, { id }) });
const reply = (kind, to = "issue", id = "1") => said("reeve", id, "", { to, kind });

/** The writes that a visit would end with, two days after the last comment. */
function writes(turns, { labels = ["awaiting-response"], reopenedBy = [], record = {}, ...overrides } = {}) {
  const facts = {
    snapshot: { issue: { state: "open", labels, createdAt: "2026-03-01T12:00:00Z" }, reopenedBy },
    conversation: { isOpen: true, labels, turns },
    record: { ...ISSUE_RECORD.empty, ...record },
    isReopenedByOthers: reopenedBy.length > 0,
    policy: Policy.parse({ mode: "autonomous", issues: { closeOnCompletion: true } }),
    now: new Date("2026-03-03T12:00:00Z"),
    ...overrides,
  };
  for (const { fields } of decide(facts).effects) Object.assign(facts.record, fields);
  return decide(facts).effects.map(({ kind }) => kind);
}

const rejected = { labels: [], record: { draft: { kind: "rejects", closeReason: "spam", to: "issue" } } };

test.each([
  ["a time-out closes a report that never got its information", [reply("asks")], {}, true],
  ["but not a valid one", [reply("answers")], {}, false],
  [
    "nor one whose creator did answer",
    [reply("asks"), said("creator", "2", "v2"), reply("asks", "2", "3")],
    {},
    false,
  ],
  ["nor a maintainer's", [reply("asks")], { isByMaintainer: true }, false],
  ["nor one that was reopened", [reply("asks")], { reopenedBy: [account("maintainer")] }, false],
  ["a hand-over closes nothing", [reply("hands-over")], {}, false],
  [
    "nor is what was completed earlier closed",
    [reply("answers"), said("creator", "2", "Thanks!")],
    { labels: ["completed"] },
    false,
  ],
  ["triage closes what it announced", [reply("closes")], rejected, true],
  ["not on the comment's word alone", [reply("closes")], { labels: [] }, false],
  [
    "nor once the creator has objected",
    [reply("closes"), said("creator", "2", "It is no spam.")],
    rejected,
    false,
  ],
])("%s", (_name, turns, change, closes) => {
  expect(writes(turns, change).includes("close")).toBe(closes);
});

test("a second reply to the same comment is removed", () => {
  expect(writes([reply("acknowledges"), reply("acknowledges", "issue", "2")], { labels: [] })).toEqual([
    "remove-comment",
  ]);
});
