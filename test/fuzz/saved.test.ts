import fc from "fast-check";
import { expect, test } from "vitest";
import { readSavedIssue } from "../../src/adapters/forge/saved/issue.ts";
import { readSavedPull } from "../../src/adapters/forge/saved/pull.ts";
import { readComment } from "../../src/comments/guess/read.ts";
import { conversationOf, savedParticipants } from "../../src/issues/conversation.ts";
import { nextStep } from "../../src/issues/next.ts";
import { DEFAULT_POLICY } from "../../src/policy/schema.ts";
import { assess } from "../../src/pulls/status/assess.ts";
import { cutShort, damaged, damagedStructure, unlessRefused } from "./damage.ts";
import { runs } from "./runs.ts";

const reportOn = (content) =>
  assess(readSavedPull(Buffer.from(content), "pr.json"), {
    policy: DEFAULT_POLICY.readiness,
    read: readComment,
  });

const AT = "2026-03-01T10:00:00Z";
const COMMENT = { author: { login: "owner" }, authorAssociation: "OWNER", body: "Hm.", createdAt: AT };
const ITEM = {
  number: 7,
  state: "OPEN",
  author: { login: "writer" },
  labels: [{ name: "bug" }],
  comments: [COMMENT],
};
const READY = { ...ITEM, mergeable: "MERGEABLE" };

/** Each with the one thing that blocks it. */
const BLOCKERS = {
  "a failed check": { statusCheckRollup: [{ name: "test", status: "COMPLETED", conclusion: "FAILURE" }] },
  "a failed status": { statusCheckRollup: [{ context: "test", state: "ERROR", startedAt: AT }] },
  "a request for changes": { reviews: [{ ...COMMENT, state: "CHANGES_REQUESTED", submittedAt: AT }] },
  "an open thread": {
    reviewThreads: { nodes: [{ isResolved: false, line: 3, comments: [COMMENT] }], totalCount: 1 },
  },
  "a draft": { isDraft: true },
  "an unstable merge state": { mergeStateStatus: "UNSTABLE" },
};

test.each([
  [{}, "P2"],
  [{ statusCheckRollup: [] }, "P2"],
  [{ statusCheckRollup: null }, "P2"],
  [BLOCKERS["a failed check"], "P0"],
  [{ mergeStateStatus: "CLEAN" }, "P3"],
])("an unstable pull request with %j is %s", (more, priority) => {
  expect(reportOn(JSON.stringify({ ...READY, mergeStateStatus: "UNSTABLE", ...more })).priority).toBe(
    priority,
  );
});

test("a damaged pull request is refused, or gets a report", () => {
  fc.assert(
    fc.property(damaged([Object.assign({}, READY, ...Object.values(BLOCKERS))]), (bytes) => {
      const report = unlessRefused(() => reportOn(bytes));
      if (report) expect(report.ready).toBe(report.blockers.length === 0);
    }),
    runs(400),
  );
  expect({}).not.toHaveProperty("polluted");
});

test.each(Object.entries(BLOCKERS))("%s blocks for as long as the file says it", (_name, blocker) => {
  const saved = { ...READY, ...blocker };
  const clean = JSON.stringify(saved);
  expect([reportOn(JSON.stringify(READY)).ready, reportOn(clean).ready]).toEqual([true, false]);
  // Such damage leaves a good file about another pull request.
  const unsays = ({ path, onlyAdds }) =>
    !onlyAdds &&
    (path.length === 0 ||
      (path[0] in blocker && /^(\d+|isResolved)$/.test(path[1] === undefined ? "0" : path.at(-1))));
  const files = damagedStructure(saved).filter((damage) => !unsays(damage));
  fc.assert(
    fc.property(
      fc.oneof(
        files.map(({ text }) => text),
        cutShort(clean),
      ),
      (content) => !unlessRefused(() => reportOn(content))?.ready,
    ),
    runs(150),
  );
});

test("a damaged issue is refused, or gets a next step", () => {
  fc.assert(
    fc.property(damaged([{ ...ITEM, createdAt: AT, body: "It fails." }]), (bytes) => {
      const saved = unlessRefused(() => readSavedIssue(bytes, "issue.json"));
      if (!saved) return;
      const conversation = conversationOf(saved, savedParticipants(saved, "owner", DEFAULT_POLICY), false);
      expect(nextStep(conversation, DEFAULT_POLICY, new Date(AT)).reason).not.toBe("");
    }),
    runs(400),
  );
});
