import { expect, test } from "vitest";
import { noticeFor, taking } from "./endings.ts";
import { addressOf, FixRecord } from "./record.ts";

test("a flood of orders is bounded, and the newest on the forge stays taken", () => {
  const ids = (prefix) => Array.from({ length: 500 }, (_, index) => `${prefix}-${index}`);
  const { taken } = taking(taking({ taken: [] }, ids("comment")), ids("asked"));
  expect(taken).toHaveLength(400);
  expect(taken).toContain("comment-499");
});

const JOB = { order: { id: "comment-1", via: "comment" }, issue: { number: 5 } };

test.each([
  ["for the issue", noticeFor(JOB, "").notice, { kind: "issue", number: 5 }],
  ["for a pull request of the same number", noticeFor(JOB, "", "a", 5).notice, { kind: "pull", number: 5 }],
  ["that 0.1.0 stored for the issue", { id: "a", on: 5, text: "" }, { kind: "issue", number: 5 }],
  ["that 0.1.0 stored for a pull request", { id: "a", on: 6, text: "" }, { kind: "pull", number: 6 }],
])("a notice %s goes there", (_name, notice, address) => {
  expect(addressOf(FixRecord.shape.notice.parse(notice), 5)).toEqual(address);
});
