import { expect, test } from "vitest";
import { aCheck, aPull, aSnapshot } from "../../test/support/pulls.ts";
import { resultsToNote } from "./check-results.ts";
import { EMPTY_RECORD } from "./record.ts";

const noteFor = (checks, fields = {}) =>
  resultsToNote({ pull: aPull(), snapshot: aSnapshot({ checks }), record: { ...EMPTY_RECORD, ...fields } });

test("more passes than are kept are noted once, and never crowd out a failure", () => {
  const checks = Array.from({ length: 400 }, (_, index) => aCheck({ name: `shard ${index}` }));
  checks.push(aCheck({ name: "test", state: "failed", detail: "failure" }));
  const { fields } = noteFor(checks);
  expect(fields.checkResults).toHaveLength(301);
  expect(fields.checkResults).toContainEqual(expect.objectContaining({ name: "test", hasPassed: false }));
  expect(noteFor(checks, fields)).toBeUndefined();
});

test("a workflow that could not start is not owed under its own name", () => {
  const broken = aCheck({
    name: "CI",
    state: "failed",
    detail: "startup_failure",
    job: { isWholeRun: true },
  });
  expect(noteFor([broken])).toBeUndefined();
});

test("more failures than are kept leave one that no pass can mend", () => {
  const named = (fields) =>
    Array.from({ length: 1_200 }, (_, index) => aCheck({ name: `job ${index}`, ...fields }));
  const failing = named({ state: "failed", detail: "failure" });
  const { fields } = noteFor(failing);
  expect(fields.checkResults).toHaveLength(1_001);
  expect(noteFor(failing, fields)).toBeUndefined();
  const later = noteFor(named({ updatedAt: "2026-03-02T00:00:00Z" }), fields).fields.checkResults;
  expect(later.filter(({ hasPassed }) => !hasPassed)).toEqual([
    { name: expect.stringMatching(/^more failed checks/), hasPassed: false },
  ]);
});
