import { expect, test } from "vitest";
import { aChange } from "../../../test/support/changes.ts";
import { command, healthy, merges } from "../../../test/support/pull-facts.ts";
import { aCheck, aComment, account, aReview, HEAD, REEVE } from "../../../test/support/pulls.ts";
import { inWords } from "../../domain/condition.ts";
import { marker } from "../../domain/own.ts";
import { Policy } from "../../policy/schema.ts";
import { decide } from "../decide.ts";
import { judge } from "../judgement.ts";
import { subjectOf } from "../record.ts";
import { matchChange } from "../rules/change-match.ts";
import { peopleForRules } from "../rules/people.ts";

const OLD = "c".repeat(40);
const [plainFile] = aChange({ "a.ts": "a\nb\n" }).diff.files;
const file = (one) => ({ ...plainFile, ...(typeof one === "string" ? { path: one } : one) });
const approves = (login, more = {}) => ({ ...aReview("approved", login), ...more });

async function factsUnder(rule, given) {
  const {
    files = ["src/a.ts"],
    truncated,
    pull,
    approvedBy = [],
    isRetargeted = false,
    edit,
    ...seen
  } = given;
  const facts = healthy();
  const rules = [{ name: "mine", require: { approvals: 1 }, ...rule }];
  facts.setup.policy = Policy.parse({ mode: "autonomous", merge: { rules } });
  Object.assign(facts.pull, pull);
  Object.assign(facts.snapshot, seen);
  const { inspection, commands } = facts.record;
  inspection.subject = subjectOf(facts.pull);
  const matched = matchChange(facts.setup.policy.merge.rules, {
    files: files.map(file),
    truncated,
  });
  Object.assign(inspection.measures, { rules: matched });
  for (const login of approvedBy) {
    const author = login === "its author" ? facts.pull.author : account(login);
    const id = String(commands.length);
    commands.push({ ...command(facts, "approve"), id, by: author.login, accountId: author.id });
    facts.snapshot.comments.push({ ...aComment("/reeve approve"), id, author });
  }
  edit?.(facts);
  const pulls = { changedSince: async () => ({ base: isRetargeted }) };
  const repo = {
    setup: facts.setup,
    wiring: { forge: { ...REEVE, repository: { owner: "acme", name: "widgets" }, pulls } },
    permission: async ({ login }) => (login === "reader" ? "read" : "write"),
    isInTeam: async ({ login }, team) =>
      team === "acme/data" ? ["dana", "reader"].includes(login) : undefined,
  };
  return { ...facts, people: await peopleForRules(repo, facts.snapshot, facts.record) };
}

async function holds(rule, given) {
  const { holds } = judge(await factsUnder(rule, given));
  const own = holds.filter(({ source }) => source === "mine");
  expect(own.filter((hold) => hold.isLiftedByApproval || !hold.why.includes("mine") || !hold.cure)).toEqual(
    [],
  );
  return own.map((hold) => hold.rule);
}

const [FREE, HELD, DOUBT] = [[], ["approvals"], ["approvals", "applies"]];
const DB = { when: { anyPath: ["db"] } };
const DOCS = { unless: { onlyPaths: ["docs/**"] } };
const SMALL = { unless: { maxLines: 2 } };
const byAuthor = (login, more = {}) => ({ pull: { author: account(login), ...more } });

test.each([
  ["a rule with no scope", {}, {}, HELD],
  ["another path", DB, {}, FREE],
  ["a file in the folder, in any case", DB, { files: ["a", "DB/1.sql"] }, HELD],
  ["a deletion", DB, { files: [{ path: "db/1.sql", status: "deleted" }] }, HELD],
  ["a move away", DB, { files: [{ path: "a", oldPath: "db/1.sql", status: "renamed" }] }, HELD],
  ["an unread file", DB, { files: [{ path: "db/1.sql", hunks: [], withheld: "large" }] }, HELD],
  ["a cut list", DB, { truncated: "cut" }, DOUBT],
  [
    "a cut list, where another key rules it out",
    { when: { ...DB.when, target: ["x"] } },
    { truncated: "cut" },
    FREE,
  ],
  [
    "a change that was not measured",
    DB,
    { edit: ({ record }) => delete record.inspection.measures.rules },
    DOUBT,
  ],
  ["only docs", DOCS, { files: ["docs/a.md"] }, FREE],
  ["docs and code", DOCS, { files: ["docs/a.md", "a.ts"] }, HELD],
  ["code moved into docs", DOCS, { files: [{ path: "docs/a", oldPath: "a", status: "renamed" }] }, HELD],
  ["docs in other letters", DOCS, { files: ["Docs/a.md"] }, HELD],
  ["no files", DOCS, { files: [] }, HELD],
  ["only docs in a cut list", DOCS, { files: ["docs/a.md"], truncated: "cut" }, DOUBT],
  [
    "an exemption needs all its keys",
    { unless: { ...DOCS.unless, maxFiles: 1 } },
    { files: ["docs/a", "docs/b"] },
    HELD,
  ],
  ["a small change", SMALL, {}, FREE],
  ["a larger one", SMALL, { files: ["a", "b"] }, HELD],
  ["lines that were withheld", SMALL, { files: [{ hunks: [], withheld: "large" }] }, DOUBT],
  ["below the least size", { when: { minLines: 3 } }, {}, FREE],
  ["a label", { when: { labels: ["x", "API"] } }, { pull: { labels: ["api"] } }, HELD],
  [
    "a label that Reeve still owes",
    { when: { labels: ["ci"] } },
    { edit: ({ record }) => record.inspection.labels.push({ name: "ci" }) },
    HELD,
  ],
  [
    "which exempts nothing",
    { unless: { labels: ["ci"] } },
    { edit: ({ record }) => record.inspection.labels.push({ name: "ci" }) },
    HELD,
  ],
  ["a title", { when: { title: ["^feat*!:"] } }, { pull: { title: "Feat(a)!: b" } }, HELD],
  ["another title", { when: { title: ["^feat"] } }, { pull: { title: "Fix a feature" } }, FREE],
  ["a target", { when: { target: ["release/*"] } }, { pull: { base: "release/1" } }, HELD],
  ["a tier", { unless: { tier: ["neutral"] } }, {}, FREE],
  [
    "a blocked author's tier",
    { unless: { tier: ["neutral"] } },
    { edit: ({ trust }) => Object.assign(trust, { mark: "blocked" }) },
    HELD,
  ],
  ["an exempt author", { unless: { author: ["@Ana"] } }, byAuthor("ana"), FREE],
  [
    "with a stranger's branch",
    { unless: { author: ["ana"] } },
    byAuthor("ana", { headRepository: "x/widgets" }),
    HELD,
  ],
  ["a person with a bot's name", { unless: { author: ["up[bot]"] } }, byAuthor("up"), HELD],
  ["an author in a team", { unless: { author: ["@acme/data"] } }, byAuthor("dana"), FREE],
  ["an unseen team", { unless: { author: ["@acme/secret"] } }, byAuthor("dana"), DOUBT],
  ["a deleted author", { when: { author: ["ana"] } }, { pull: { author: null } }, DOUBT],
])("whether it applies: %s", async (_name, rule, given, expected) => {
  expect(await holds(rule, given)).toEqual(expected);
});

const TWO = { approvals: 2 };
const MIGRATE = { checks: ["migrate"] };
const migrate = (...runs) => ({
  checks: [aCheck(), ...runs.map((run) => aCheck({ name: "migrate", ...run }))],
  approvedBy: ["ana"],
});
const commented = (fields) => ({
  approvedBy: ["ana"],
  edit: ({ snapshot }) => Object.assign(snapshot.comments.at(-1), fields),
});
const alsoReviewed = (state, submittedAt) => ({
  approvedBy: ["ana"],
  reviews: [{ ...aReview(state, "ana"), submittedAt }],
});
const [BEFORE, AFTER] = ["2020-01-01T00:00:00Z", "2040-01-01T00:00:00Z"];
const carried = ({ record }) => Object.assign(record.inspection, { updatedFrom: [OLD] });

test.each([
  ["two reviews", TWO, { reviews: [approves("ana"), approves("bo")] }, true],
  ["a review and a command", TWO, { reviews: [approves("ana")], approvedBy: ["bo"] }, true],
  ["both by one person", TWO, { reviews: [approves("ana")], approvedBy: ["ana", "ana"] }, false],
  ["the author's command", undefined, { approvedBy: ["its author"] }, false],
  ["a bot", undefined, { reviews: [approves("x", { author: { ...account("x"), isBot: true } })] }, false],
  ["Reeve", undefined, { reviews: [approves("x", { author: REEVE.self, body: marker("approval") })] }, false],
  ["no write access", undefined, { reviews: [approves("reader")] }, false],
  ["even if named", { from: ["reader"] }, { reviews: [approves("reader")] }, false],
  ["unless in a named team", { from: ["@acme/data"] }, { reviews: [approves("reader")] }, true],
  ["a named login", { from: ["@Ana"] }, { reviews: [approves("ana")] }, true],
  ["a deleted command, beside another comment", undefined, commented({ id: "other", body: "Hm." }), false],
  ["a command that was edited away", undefined, commented({ body: "Not yet." }), false],
  ["a hidden command", undefined, commented({ hidden: true }), false],
  ["a command, and then a request for changes", undefined, alsoReviewed("changes-requested", AFTER), false],
  ["a command, and then a dismissed review", undefined, alsoReviewed("dismissed", AFTER), false],
  ["a command after a dismissed review", undefined, alsoReviewed("dismissed", BEFORE), true],
  ["an earlier head", undefined, { reviews: [approves("ana", { commit: OLD })] }, false],
  ["one that Reeve updated", undefined, { reviews: [approves("ana", { commit: OLD })], edit: carried }, true],
  ["another target", undefined, { reviews: [approves("ana", { commit: HEAD })], isRetargeted: true }, false],
  ["a dismissed review", undefined, { reviews: [approves("ana"), aReview("dismissed", "ana")] }, false],
  ["a member", { from: ["@acme/data"] }, { reviews: [approves("dana")] }, true],
  ["a maintainer who is none", { from: ["@acme/data"] }, { approvedBy: ["ana"] }, false],
  ["one person under two names", { ...TWO, from: ["dana", "acme/data"] }, { approvedBy: ["dana"] }, false],
  ["an unseen team", { from: ["@acme/secret"] }, { approvedBy: ["dana"] }, false],
  ["a check that passed", MIGRATE, migrate({}), true],
  ["with its event in its name", MIGRATE, migrate({ name: "migrate (push)" }), true],
  ["one that is absent", MIGRATE, migrate(), false],
  ["skipped", MIGRATE, migrate({ detail: "skipped" }), false],
  ["pending", MIGRATE, migrate({}, { state: "pending" }), false],
  ["failed", MIGRATE, migrate({ state: "failed" }), false],
  ["unread", MIGRATE, { checks: undefined }, false],
  [
    "run for another target",
    MIGRATE,
    {
      ...migrate({ updatedAt: "2026-03-01T10:00:00Z" }),
      edit: ({ evidence }) => Object.assign(evidence, { retargetedAt: "2026-03-01T10:30:00Z" }),
    },
    false,
  ],
  ["all labels", { labels: ["a", "b"] }, { pull: { labels: ["A", "b"] } }, true],
  ["one of two", { labels: ["a", "b"] }, { pull: { labels: ["a"] }, approvedBy: ["ana"] }, false],
])("whether it is met: %s", async (_name, require, given, isMet) => {
  expect((await holds(require && { require }, given)).length === 0).toBe(isMet);
});

test("a team that cannot be seen is a maintainer's to mend", async () => {
  const { next } = judge(await factsUnder({ require: { from: ["@acme/secret"] } }, { approvedBy: ["dana"] }));
  expect(inWords(next)).toMatch(/cannot see who is in acme\/secret\. A maintainer can .* token/);
});

test("a named person is told that their approval takes write access", async () => {
  const { next } = judge(
    await factsUnder({ require: { from: ["reader"] } }, { reviews: [approves("reader")] }),
  );
  expect(inWords(next)).toMatch(/reader has approved, but has no write access\. A maintainer can/);
});

test("a required check that failed with the target, since repaired, waits for an update", async () => {
  const run = (state) => [aCheck({ name: "migrate", state })];
  const edit = ({ evidence }) =>
    Object.assign(evidence, { holdsTip: false, target: [run("passed")], mergeBaseChecks: run("failed") });
  const { holds } = judge(await factsUnder({ require: MIGRATE }, { checks: run("failed"), edit }));
  expect(holds.filter(({ source }) => source === "mine")).toMatchObject([{ needs: "update" }]);
});

function frozen(now: string, queue = { isEnabled: false }) {
  const facts = healthy();
  const freeze = [{ days: ["sun"], timeZone: "Europe/Berlin" }];
  facts.setup.policy = Policy.parse({ mode: "autonomous", merge: { freeze } });
  facts.record.commands.push(command(facts, "approve"));
  facts.snapshot.queue = queue;
  return { ...facts, now: new Date(now) };
}

test("a freeze outlasts /reeve approve, says when it ends, and wakes Reeve then", () => {
  const facts = frozen("2026-03-01T22:59:55Z");
  expect(merges(facts)).toBe(false);
  const { next, lookAgainAt } = decide(facts);
  expect(next.why).toBe("Merges are frozen until Monday 2026-03-02 at 00:00 (Europe/Berlin).");
  expect(lookAgainAt).toEqual(new Date("2026-03-01T23:00:00Z"));
  expect(merges({ ...facts, now: lookAgainAt })).toBe(true);
});

test.each([
  ["2026-03-07T22:50:00Z", false],
  ["2026-03-07T22:56:00Z", true],
  ["2026-03-08T12:00:00Z", true],
])("the merge queue is emptied ahead of a freeze: %s", (now, leaves) => {
  const facts = frozen(now, { isEnabled: true, entry: {} });
  facts.record.queued = subjectOf(facts.pull);
  merges(facts);
  expect(decide(facts).effects.some(({ kind }) => kind === "dequeue")).toBe(leaves);
});
