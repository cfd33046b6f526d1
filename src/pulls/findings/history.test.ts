import { describe, expect, test } from "vitest";
import { command, healthy, merges } from "../../../test/support/pull-facts.ts";
import { aFinding, aModelReview } from "../../../test/support/pulls.ts";
import { decide } from "../decide.ts";
import { subjectOf } from "../record.ts";
import { reviewSettingsHash } from "../reviews.ts";
import { finalFates } from "./fates.ts";
import { KEPT_PAST } from "./history.ts";
import { shownFindings } from "./shown.ts";

const BUG = aFinding({ id: "aaaaaaaa", quote: "a + 1" });
const MINOR = aFinding({ id: "bbbbbbbb", quote: "b + 1", severity: "minor" });
const UNQUOTED = aFinding({ id: "cccccccc", message: "The lock is never released." });
const SECRET = aFinding({ id: "dddddddd", source: "rule:secret", message: "A token." });
const ITS_FILE = [{ path: BUG.path, patch: "p", reason: "" }];
const FAILED = { failure: { kind: "refused", message: "No.", transient: false }, read: [], unread: ITS_FILE };

/** The rules and the model read it as it stands. With `null`, the model has not. */
const read =
  (findings = [], review: Record<string, object> | null = {}, inspection = {}) =>
  ({ record, pull, setup }) => {
    const isByRule = ({ source }) => source.startsWith("rule:");
    record.seen = subjectOf(pull);
    record.inspection = {
      ...record.inspection,
      subject: subjectOf(pull),
      setupId: setup.inspectionId,
      patch: pull.head,
      code: pull.head,
      findings: findings.filter(isByRule),
      ...inspection,
    };
    if (review === null) return;
    const opinion = { findings: findings.filter((one) => !isByRule(one)), ...review.opinion };
    const { opinion: _, ...fields } = review;
    record.reviews.push({
      ...record.reviews[0],
      patch: pull.head,
      code: pull.head,
      terms: reviewSettingsHash(record.inspection, setup),
      review: aModelReview(opinion, { read: ITS_FILE, ...fields }),
    });
  };
const both =
  (...steps) =>
  (facts) => {
    for (const step of steps) step(facts);
  };
const pushed = ({ pull }) => Object.assign(pull, { head: `${pull.head}+` });
const push = (...what) => both(pushed, read(...what));
const newPolicy = ({ setup }) => Object.assign(setup, { inspectionId: "j", reviewId: "s" });
const edited = ({ pull }) => Object.assign(pull, { body: "Filled in." });
const said =
  (name, argument = "") =>
  (facts) =>
    facts.record.commands.push({ ...command(facts, name), argument });
const withdrawn = ({ record }) => {
  record.discussion = { exchanges: [{ withdraws: [MINOR.id], asides: [] }], setbacks: {} };
};
const unadmitted = (facts) => Object.assign(facts, { authorPermission: "read" });
const ended =
  (state) =>
  ({ pull }) =>
    Object.assign(pull, { state });
const merged = ended("merged");

function recordAfter(...steps) {
  const facts = healthy();
  for (const step of steps) {
    step(facts);
    merges(facts);
    expect(decide(facts).effects.filter(({ kind }) => kind === "note")).toEqual([]);
  }
  return facts.record;
}

const reworded = { ...UNQUOTED, id: "eeeeeeee", message: "Nothing unlocks it." };
const TEMPLATE = { ...SECRET, source: "rule:empty-template", path: "" };
const UNTESTED = { opinion: { tests: "missing" } };

test.each([
  ["nothing found", [read(), merged], []],
  ["still there", [read([BUG]), push([BUG])], ["open"]],
  ["fixed", [read([BUG, SECRET]), push([], { fixed: [BUG] }), merged], ["fixed", "fixed"]],
  ["fixed, and back", [read([BUG]), push(), push([BUG]), merged], ["ignored"]],
  ["fixed, and back under another id", [read([BUG]), push(), push([{ ...BUG, id: "x" }])], ["open"]],
  ["fixed, and another on other code", [read([BUG]), push([{ ...MINOR }])], ["fixed", "open"]],
  [
    "unquoted, with a new id at each push",
    [read([UNQUOTED]), push([{ ...UNQUOTED, id: "x" }]), push([reworded]), push()],
    ["fixed"],
  ],
  [
    "a rule's, in a renamed file",
    [read([SECRET]), push([{ ...SECRET, id: "x", path: "b" }], {}, { absentPaths: [SECRET.path] })],
    ["open"],
  ],
  [
    "a missing test, over pushes",
    [read([], UNTESTED), push([], { ...UNTESTED, read: [{ path: "b.ts", patch: "q" }] }), push()],
    ["fixed"],
  ],
  ["a description that was mended", [read([TEMPLATE]), both(edited, read())], ["fixed"]],
  [
    "its file left",
    [read([BUG, SECRET]), push([], { fixed: [BUG] }, { absentPaths: [BUG.path] })],
    ["removed", "removed"],
  ],
  ["a rule was switched off", [read([SECRET]), both(newPolicy, read())], ["lapsed"]],
  ["the policy changed with a push", [read([BUG, SECRET]), both(newPolicy, push())], ["lapsed", "lapsed"]],
  ["its file is no longer read", [read([BUG]), push([], { fixed: [BUG], leftOut: ITS_FILE })], ["lapsed"]],
  [
    "it fell to the cap on nits",
    [read([MINOR]), push([], { dropped: [{ finding: MINOR, reason: "" }] })],
    ["lapsed"],
  ],
  [
    "the forge gave only a part of the change",
    [read([SECRET]), push([], { unread: [{ path: "", reason: "" }] })],
    ["open"],
  ],
  ["a failed review omits it", [read([BUG]), push([], FAILED)], ["open"]],
  ["and the next finds it fixed", [read([BUG]), push([], FAILED), push()], ["fixed"]],
  ["a failed review hands it on", [read([BUG]), push([BUG], FAILED), merged], ["unknown"]],
  ["the last push waits for admission", [read([BUG]), both(unadmitted, push([], null)), merged], ["unknown"]],
  ["the last push was never seen", [read([BUG]), both(pushed, merged)], ["unknown"]],
  ["merged over it", [read([BUG, MINOR]), merged], ["ignored", "ignored"]],
  ["closed", [read([BUG]), ended("closed")], ["abandoned"]],
  ["closed, and reopened", [read([BUG]), ended("closed"), ended("open")], ["open"]],
  ["dismissed", [read([BUG]), said("dismiss", BUG.id), push(), merged], ["dismissed"]],
  [
    "dismissed, beside a new one like it",
    [read([SECRET]), said("dismiss", SECRET.id), push([SECRET, { ...SECRET, id: "x" }])],
    ["dismissed", "open"],
  ],
  [
    "a dismissal that lapsed",
    [read([UNQUOTED]), said("dismiss", UNQUOTED.id), push([{ ...UNQUOTED, id: "x" }])],
    ["open"],
  ],
  ["withdrawn", [read([MINOR]), withdrawn, merged], ["withdrawn"]],
  [
    "an approval overrides what held it",
    [read([BUG, MINOR]), said("approve"), merged],
    ["overridden", "ignored"],
  ],
  ["a push voids the approval", [read([BUG]), said("approve"), push([BUG])], ["open"]],
  [
    "approved after a push that no model read",
    [read([BUG]), both(push([], null), said("approve")), merged],
    ["unknown"],
  ],
  ["a draft is shown none", [both(({ pull }) => Object.assign(pull, { draft: true }), read([SECRET]))], []],
])("%s", (_name, steps, fates) => {
  expect(finalFates(recordAfter(...steps)).map(({ fate }) => fate)).toEqual(fates);
});

describe("the record", () => {
  test("holds a finding's text once more only when the decision no longer lists it, with its proof", () => {
    const reproduction = {
      id: BUG.id,
      result: "reproduced",
      test: { path: "t", text: "fails()", control: "" },
    };
    const proved = ({ record, pull }) => {
      record.proof = { code: pull.head, earlier: [], shown: { findings: [reproduction] } };
    };
    const forgotten = ({ record }) => delete record.proof;
    const record = recordAfter(read([BUG, MINOR]), proved, push([MINOR]), forgotten, merged);
    expect(record.findings.entries.map(({ finding }) => finding)).toEqual([BUG, undefined]);
    expect(shownFindings(record, record.overview)).toMatchObject([
      { finding: MINOR, fate: "ignored" },
      { finding: BUG, fate: "fixed", reproduction },
    ]);
  });

  test("keeps only so many past findings, and counts the rest", () => {
    const many = Array.from({ length: KEPT_PAST + 5 }, (_, at) => ({
      ...MINOR,
      id: `m${at}`,
      quote: `${at}`,
    }));
    const { findings } = recordAfter(read([BUG, ...many]), push([BUG]));
    expect([findings.entries.length, findings.entries[0].id, findings.unlisted]).toEqual([
      KEPT_PAST + 1,
      BUG.id,
      5,
    ]);
  });

  test("from before the history gives no fates, and says so once it has one", () => {
    const old = ({ record }) => delete record.findings;
    const record = recordAfter(read([BUG]), both(old, merged));
    expect(finalFates(record)).toBeUndefined();
    expect(shownFindings(record, record.overview)).toMatchObject([{ finding: BUG, fate: "unknown" }]);
    expect(recordAfter(read([BUG]), old).findings).toMatchObject({
      isPartial: true,
      entries: [{ id: BUG.id }],
    });
  });
});
