import { expect, test } from "vitest";
import { aComment, account } from "../../test/support/pulls.ts";
import { Policy } from "../policy/schema.ts";
import { basisOf } from "./basis.ts";
import { decide } from "./decide.ts";
import { ISSUE_RECORD } from "./record.ts";

const said = (role, id, body, mark) => ({ role, mark, comment: aComment(body, role, { id }) });
const reply = (kind, to = "issue", id = "1") => said("reeve", id, "", { to, kind });

/** The writes that a visit would end with, two days after the last comment. */
function writes(
  messages,
  { labels = ["awaiting-response"], reopenedBy = [], record = {}, ...overrides } = {},
) {
  const facts = {
    snapshot: {
      issue: { title: "", state: "open", labels, createdAt: "2026-03-01T12:00:00Z" },
      reopenedBy,
    },
    conversation: { isOpen: true, labels, messages },
    record: { ...ISSUE_RECORD.empty, ...record },
    isReopenedByOthers: reopenedBy.length > 0,
    policy: POLICY,
    now: new Date("2026-03-03T12:00:00Z"),
    ...overrides,
  };
  for (const { fields } of decide(facts).effects) Object.assign(facts.record, fields);
  return decide(facts).effects.map(({ kind }) => kind);
}

const POLICY = Policy.parse({ mode: "autonomous", issues: { closeOnCompletion: true } });
const basis = basisOf({ snapshot: { issue: { title: "" } }, policy: POLICY }, "triage", "issue");
const rejected = {
  labels: [],
  record: { draft: { kind: "rejects", closeReason: "spam", to: "issue", basis } },
};

test.each([
  ["the creator's thanks close it", [reply("answers"), said("creator", "2", "Thanks!")], {}, true],
  ["silence after a question does not", [reply("asks")], {}, false],
  ["nor silence after an answer", [reply("answers")], {}, false],
  ["a hand-over closes nothing", [reply("hands-over")], {}, false],
  [
    "nor is what was completed earlier closed",
    [reply("answers"), said("creator", "2", "Thanks!")],
    { labels: ["completed"] },
    false,
  ],
  ["triage closes what it announced", [reply("closes")], rejected, true],
  [
    "but not once it was reopened",
    [reply("closes")],
    { ...rejected, reopenedBy: [account("maintainer")] },
    false,
  ],
  [
    "nor over a maintainer's comment that came just before the announcement",
    [said("maintainer", "2", "I will look into it."), reply("closes")],
    rejected,
    false,
  ],
  [
    "nor over their stop",
    [{ ...said("maintainer", "2", "/reeve stop"), command: "stop" }, reply("closes")],
    rejected,
    false,
  ],
  ["nor once the scope has changed", [reply("closes")], { ...rejected, scope: "Anything goes." }, false],
  [
    "nor the settings",
    [reply("closes")],
    { ...rejected, policy: Policy.parse({ mode: "autonomous" }) },
    false,
  ],
  ["nor on the comment's word alone", [reply("closes")], { labels: [] }, false],
  [
    "nor once the creator has objected",
    [reply("closes"), said("creator", "2", "It is no spam.")],
    rejected,
    false,
  ],
])("%s", (_name, messages, change, closes) => {
  expect(writes(messages, change).includes("close")).toBe(closes);
});

test("a second reply to the same comment is removed", () => {
  expect(writes([reply("acknowledges"), reply("acknowledges", "issue", "2")], { labels: [] })).toEqual([
    "remove-comment",
  ]);
});

test("a reply that lands after the reply to a later comment is removed, and nothing is answered again", () => {
  const messages = [said("creator", "1", "It fails."), reply("asks", "1", "2"), reply("asks", "issue", "3")];
  const planned = writes(messages, { model: "test/model", now: new Date("2026-03-01T13:00:00Z") });
  expect(planned.filter((kind) => kind !== "note")).toEqual(["remove-comment"]);
});

test("the record keeps the times of the last 200 replies", () => {
  const messages = Array.from({ length: 201 }, (_, id) => reply("asks", `${id}`, `${id}`));
  const noted = decide({
    snapshot: {
      issue: { title: "", state: "open", labels: [], createdAt: "2026-03-01T12:00:00Z" },
      reopenedBy: [],
    },
    conversation: { isOpen: true, labels: [], messages },
    record: ISSUE_RECORD.empty,
    policy: POLICY,
    now: new Date("2026-03-03T12:00:00Z"),
  }).effects.flatMap(({ fields }) => fields?.replySeconds ?? []);
  expect(noted).toHaveLength(200);
});
