import { expect, test } from "vitest";
import { hasReplied, ISSUE_RECORD, IssueRecord } from "./record.ts";

const entry = (key, outcome) => ({ at: "", key, action: "reply", reason: "It needs a person.", outcome });

test("a reply that 0.1.0 kept in the log alone is lifted out of it, and outlasts it", () => {
  const log = [entry("reply:7", "begun"), entry("reply:8", "not-sent")];
  const flushed = IssueRecord.parse({ ...IssueRecord.parse({ ...ISSUE_RECORD.empty, log }), log: [] });
  expect(flushed).toMatchObject({ hasActed: true, lastReply: { to: "7", reason: "It needs a person." } });
});

test("a reply that was held back is none", () => {
  const record = IssueRecord.parse({ ...ISSUE_RECORD.empty, log: [entry("reply:8", "not-sent")] });
  expect([record.hasActed, hasReplied(record)]).toEqual([true, false]);
});
