import { expect, test } from "vitest";
import { aComment, aFinding, aPull } from "../../../test/support/pulls.ts";
import { EMPTY_RECORD, subjectOf } from "../record.ts";
import { dismissalsIn } from "./dismiss.ts";
import { judgeCommand } from "./judge.ts";

const UNCHANGED = { head: false, base: false, description: false };
const NO_LOG = { head: undefined, base: undefined, description: undefined };
const seen = (earlier = {}) => subjectOf(aPull(earlier));

test.each([
  ["a maintainer's is taken", {}, null],
  ["a reader's is not", { permission: "read" }, /write access/],
  [
    "an edited one is not",
    { comment: aComment("", "maintainer", { editedAt: "2026-03-02T00:00:00Z" }) },
    /edited/,
  ],
  ["a writer cannot approve their own", { comment: aComment("", "writer") }, /only an admin/],
  ["but can ask for a review", { comment: aComment("", "writer"), name: "review" }, null],
  ["an admin can approve their own", { comment: aComment("", "writer"), permission: "admin" }, null],
  ["naming the head is fine", { argument: "AAAAAAA" }, null],
  ["naming another commit is not", { argument: "abcdef1" }, /another commit/],
  ["nor among other words", { argument: "abcdef1 looks good" }, /another commit/],
  ["a reason may follow", { argument: "false alarm in a fixture" }, null],
  ["a condition may not", { argument: "once the bug is fixed" }, /line of its own/],
  ["one in a review is not bound to a commit", { isInConversation: false }, /ordinary comment/],
  [
    "a hold is lifted on no condition",
    { name: "unhold", argument: "once the release is out" },
    /line of its own/,
  ],
  ["an unknown command is named as such", { name: "aprove" }, /Did you mean `\/reeve approve`/],
  ["one that is like none gets the list", { name: "merge" }, /commands here are `\/reeve review`, /],
  ["a later push voids it", { changedSince: { ...UNCHANGED, head: true }, seen: seen() }, /push/],
  ["so does a later retarget", { changedSince: { ...UNCHANGED, base: true } }, /target/],
  ["with no log, an earlier look at this head serves", { changedSince: NO_LOG, seen: seen() }, null],
  ["an earlier look at another head does not", { changedSince: NO_LOG, seen: seen({ head: "c" }) }, /push/],
  ["nor one at another description", { changedSince: NO_LOG, seen: seen({ body: "x" }) }, /description/],
  ["with neither log nor look, it is not taken", { changedSince: NO_LOG }, /cannot tell/],
])("%s", (_name, { seen, ...change }: Record<string, unknown>, refusal) => {
  const command = {
    comment: aComment(""),
    name: "approve",
    argument: "",
    permission: "write",
    changedSince: UNCHANGED,
    isInConversation: true,
  };
  const judged = judgeCommand(
    { ...command, ...change },
    { pull: aPull(), record: { ...EMPTY_RECORD, seen } },
  );
  expect(judged.refusal).toEqual(refusal && expect.stringMatching(refusal));
});

test.each([
  ["a maintainer dismisses a blocker", "maintainer", "write", {}, null],
  ["its author cannot, even as an admin", "writer", "admin", {}, /author cannot/],
  ["but can dismiss a minor finding, with no access", "writer", "read", { severity: "minor" }, null],
  ["a bystander cannot", "stranger", "read", { severity: "minor" }, /write access/],
  ["what needs a person takes an approval", "maintainer", "admin", { needsPerson: true }, /approval/],
  ["so does a finding of malice", "maintainer", "admin", { source: "model:intent" }, /approval/],
  ["a mistyped id is named", "maintainer", "admin", { id: "ffffffff" }, /no finding 1a2b3c4d/],
])("%s", (_name, by, permission, finding, refusal) => {
  const record = { ...EMPTY_RECORD, inspection: { findings: [aFinding({ id: "1a2b3c4d", ...finding })] } };
  const command = { comment: aComment("", by), name: "dismiss", argument: "`1A2B3C4D` is fine", permission };
  expect(judgeCommand(command, { pull: aPull(), record }).refusal).toEqual(
    refusal && expect.stringMatching(refusal),
  );
});

test("an author's dismissal lapses when the finding comes to block", () => {
  const minor = aFinding({ id: "1a2b3c4d", severity: "minor" });
  const record = { ...EMPTY_RECORD, inspection: { findings: [minor] } };
  const command = {
    comment: aComment("", "writer"),
    name: "dismiss",
    argument: minor.id,
    permission: "write",
  };
  const isDismissed = dismissalsIn({
    ...record,
    commands: [judgeCommand(command, { pull: aPull(), record })],
  });
  expect([isDismissed(minor), isDismissed({ ...minor, severity: "major" })]).toEqual([true, false]);
});

test("only the ids that follow the command are dismissed", () => {
  const command = {
    comment: aComment(""),
    name: "dismiss",
    argument: "1a2b3c4d, `2b3c4d5e` but not 3c4d5e6f",
    permission: "write",
  };
  expect(judgeCommand(command, { pull: aPull(), record: EMPTY_RECORD }).argument).toBe("1a2b3c4d 2b3c4d5e");
});

test.each([
  ["approve", "finding 3f9a1b2c", /only a part.*`\/reeve dismiss 3f9a1b2c`/],
  ["approve", "`3F9A1B2C` is a false alarm", /only a part.*`\/reeve dismiss 3f9a1b2c`/],
  ["approve", "finding ffffffff", /only a part.*`\/reeve dismiss ID`/],
  ["approve", "the second finding", /only a part/],
  ["approve", "except for the migration", /only a part/],
  ["approve", "ffffffff", /another commit/],
  ["acknowledge", "finding 3f9a1b2c", /only a part/],
  ["review", "3f9a1b2c is mended", null],
  ["dismiss", "finding 3f9a1b2c", null],
])("%s %s is not taken for more than it says", (name, argument, refusal) => {
  const record = { ...EMPTY_RECORD, seen: seen(), inspection: { findings: [aFinding({ id: "3f9a1b2c" })] } };
  const command = { comment: aComment(""), name, argument, permission: "write", isInConversation: true };
  expect(judgeCommand(command, { pull: aPull(), record }).refusal).toEqual(
    refusal && expect.stringMatching(refusal),
  );
});
