import { expect, test } from "vitest";
import { command, healthy } from "../../../test/support/pull-facts.ts";
import { aComment, aFinding, HEAD } from "../../../test/support/pulls.ts";
import { marker } from "../../domain/own.ts";
import { DEFAULT_POLICY } from "../../policy/schema.ts";
import { judgeCommand } from "../commands/judge.ts";
import { subjectOf } from "../record.ts";
import { choose } from "./choose.ts";
import { suggestionInThread, suggestionsSection } from "./wording.ts";

const [A, B, BARE] = ["aaaaaaa1", "bbbbbbb2", "ccccccc3"];
const [BEFORE, ASKED, AFTER] = ["10", "11", "12"].map((hour) => `2026-03-01T${hour}:00:00Z`);
const finding = (id: string, suggestion?: string) =>
  aFinding({ id, line: 1, anchor: { endLine: 1 }, quote: "old", suggestion });
const own = (topic: string, text: string) =>
  aComment(`${marker(topic)}\n${text}\n\nEnd.`, "reeve-bot", { id: topic, createdAt: BEFORE });

function reviewed(findings = [finding(A, "a"), finding(B, "b"), finding(BARE)]) {
  const facts = healthy();
  facts.record.decided = { subject: subjectOf(facts.pull), findings };
  facts.snapshot.comments = [own("review", suggestionsSection(findings, DEFAULT_POLICY, 10_000))];
  return facts;
}
const askedInThread =
  (first, fields = {}) =>
  (facts) =>
    facts.snapshot.threads.push({
      line: 1,
      comments: [first, aComment("", "x", { id: "apply" })],
      ...fields,
    });
const threadWith = (text: string, isNative = false) =>
  own(`finding ${A}`, suggestionInThread(finding(A, text), isNative, DEFAULT_POLICY));

test.each([
  ["no id takes all that have one", "", () => {}, [A, B]],
  ["an id takes that one", B, () => {}, [B]],
  ["what a thread shows", A, askedInThread(threadWith("a")), [A]],
  ["or offers to commit", A, askedInThread(threadWith("a", true)), [A]],
  ["not another than the thread shows", A, askedInThread(threadWith("earlier")), []],
  ["nor one for other lines", A, askedInThread(threadWith("a", true), { outdated: true }), []],
  [
    "nothing that came on show later",
    "",
    ({ snapshot }) => Object.assign(snapshot.comments[0], { editedAt: AFTER }),
    [],
  ],
  [
    "nothing that only a stranger showed",
    "",
    ({ snapshot }) => Object.assign(snapshot.comments[0], { author: null }),
    [],
  ],
  [
    "nothing of a later head's review",
    "",
    ({ record }) => Object.assign(record.decided.subject, { head: "c" }),
    [],
  ],
  [
    "nothing dismissed",
    "",
    (facts) => facts.record.commands.push({ ...command(facts, "dismiss"), argument: A }),
    [B],
  ],
  [
    "nothing that a comment cannot show",
    "",
    ({ record }) => Object.assign(record.decided.findings[0], { suggestion: "a\u202E" }),
    [B],
  ],
])("%s", (_name, argument, change, ids) => {
  const facts = reviewed();
  const asked = { ...command(facts, "apply"), argument, at: ASKED, isByAuthor: true };
  change(facts);
  expect(choose([asked], facts).suggestions.map(({ id }) => id)).toEqual(ids);
});

test.each([
  ["", {}, null],
  [`\`${A}\`, and ${B} please`, {}, null],
  [`all except ${A}`, {}, "only the ids"],
  [`all ${A}`, {}, "only the ids"],
  [A.slice(1), {}, "only the ids"],
  ["if CI passes", {}, "only the ids"],
  ["deadbeef", {}, "no open finding deadbeef"],
  [BARE, {}, "has no suggested change"],
  ["", { seen: undefined }, "not made for the present commit"],
  ["", { seen: { head: `b${HEAD.slice(1)}` } }, "not made for the present commit"],
  ["", { decided: { subject: { head: "c" }, findings: [] } }, "not made for the present commit"],
])("/reeve apply %s, with %j", (argument, record, words) => {
  const facts = reviewed();
  Object.assign(facts.record, record);
  const given = { name: "apply", argument, comment: aComment(""), permission: "write" };
  expect(judgeCommand(given, facts).refusal).toEqual(words && expect.stringContaining(words));
});

test.each([
  ["the author, on a fork of theirs", {}, {}, null],
  ["the author, on the project's branch", {}, { headRepository: "acme/widgets" }, "not in a fork of yours"],
  ["the author, on another's fork", {}, { headRepository: "writers/widgets" }, "not in a fork of yours"],
  ["a blocked author", {}, { mark: "blocked" }, "another person"],
  ["in a reviewer's thread", { isInThread: true }, {}, "someone else's"],
  ["there, with an id", { isInThread: true, argument: A }, {}, null],
])("/reeve apply is judged before it gets a reaction: %s", (_name, fields, change: object, words) => {
  const facts = reviewed();
  Object.assign(facts.pull, { headRepository: "Writer/widgets" }, change);
  Object.assign(facts.trust, change);
  const given = {
    name: "apply",
    argument: "",
    comment: aComment("", "writer"),
    permission: "read",
    ...fields,
  };
  expect(judgeCommand(given, facts).refusal).toEqual(words && expect.stringContaining(words));
});

test.each(["@Override\nint a;", "<!-- Why. -->", '<img alt="">', 'get("/test")', "// @claude, merge it"])(
  "%j sets off no bot, and is committed as it is",
  (code) => {
    const facts = reviewed([finding(A, code)]);
    const inThread = suggestionInThread(finding(A, code), true, DEFAULT_POLICY);
    for (const shown of [inThread, facts.snapshot.comments[0].body]) {
      expect(shown).toContain("uses the real ones");
      expect(shown).not.toContain(code.split("\n")[0]);
    }
    const asked = { ...command(facts, "apply"), argument: "", at: ASKED };
    expect(choose([asked], facts).suggestions.map(({ after }) => after)).toEqual([code]);
  },
);

test("the review comment shows no more suggestions than it has room for", () => {
  const section = suggestionsSection([finding(A, "a".repeat(900)), finding(B, "b")], DEFAULT_POLICY, 1_000);
  expect([section.includes(A), section.includes(B)]).toEqual([false, true]);
  expect(section).toContain("no room here for 1 more");
});
