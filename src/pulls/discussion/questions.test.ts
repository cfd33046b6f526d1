import { expect, test } from "vitest";
import { command, healthy, merges } from "../../../test/support/pull-facts.ts";
import { aComment, account, aFinding, aReview } from "../../../test/support/pulls.ts";
import { marker } from "../../domain/own.ts";
import { modelSettingsHash } from "../../engine/backoff.ts";
import { dismissalsIn } from "../commands/dismiss.ts";
import { objectionFactsOf } from "../comment-holds.ts";
import { statementsOf } from "../gate/objections.ts";
import { replyEffects } from "./effects.ts";
import { CAPS, openQuestions } from "./questions.ts";

const FINDING = ["reeve-bot", `${marker("finding 1a2b3c4d")}\nIt throws.`];
const BECAUSE = "An empty list has no first row, so **this** throws.";
const answerTo = (id) => ["reeve-bot", `${marker(`answer ${id}`)}\n${BECAUSE}`];

/** The author, `writer`, is admitted and no maintainer. Comments are numbered from 1: `c1` and, in the thread, `t1`. */
function factsWith({ said = [], thread = [] }, change = (_) => {}) {
  const facts = healthy();
  const listed = (prefix, all) =>
    all.map(([by, body, more], index) => aComment(body, by, { id: `${prefix}${index + 1}`, ...more }));
  facts.authorPermission = "read";
  facts.setup.policy.admission.allow = ["writer"];
  facts.snapshot.comments = listed("c", said);
  facts.snapshot.threads = thread.length
    ? [{ id: "t", path: "a", line: 1, comments: listed("t", thread) }]
    : [];
  change(facts);
  return facts;
}
const asked = (...given) =>
  openQuestions(factsWith(...given)).map((one) => one.asked.map(({ id }) => id).join("+"));

test.each([
  ["maintainer", "@reeve-bot why?", true],
  ["writer", "What do you think, @Reeve-Bot?", true],
  ["writer", "- @reeve-bot: is it safe", true],
  ["writer", "/reeve ask why?", true],
  ["writer", "/reeve ask\nWhy?", true],
  ["writer", "> An empty list has no first row, so this throws.\n\nIt is never empty.", true],
  ["writer", `> ${marker("answer 1")}\n> No.\n\nWhy not?`, true],
  ["writer", "> Somebody else wrote all these words.\n\nWhy?", false],
  ["writer", "> @reeve-bot why?\n\nI wonder too.", false],
  ["writer", "Write `@reeve-bot`, or to me@reeve-bot.example", false],
  ["writer", "@reeve-bot2 and @reeve-bot/team, why?", false],
  ["writer", "Why?", false],
  ["maintainer", "@reeve-bot\n/reeve explain", false],
  ["stranger", "@reeve-bot why?", false],
  ["helper[bot]", "@reeve-bot why?", false],
  ["maintainer", `${marker("answer 9")}\n@reeve-bot why?`, false],
])("%s writes %j: a question, %s", (by, body, isQuestion) => {
  expect(asked({ said: [answerTo("gone"), [by, body]] })).toEqual(isQuestion ? ["c2"] : []);
});

const WHY = ["writer", "Why?"];

test.each([
  ["a reply needs no mention", { thread: [FINDING, WHY] }, ["t2"]],
  [
    "several in a row are one",
    { thread: [FINDING, WHY, ["stranger", "Hm?"], ["maintainer", "Well?"]] },
    ["t2+t4"],
  ],
  ["an answer covers those before it", { thread: [FINDING, WHY, WHY, answerTo("t3"), WHY] }, ["t5"]],
  ["but not one that came while it was written", { thread: [FINDING, WHY, WHY, answerTo("t2")] }, ["t3"]],
  ["an answer in the conversation counts", { thread: [FINDING, WHY], said: [answerTo("t2")] }, []],
  ["a pasted marker is no answer", { thread: [FINDING, WHY, ["stranger", answerTo("t2")[1]]] }, ["t2"]],
  ["bare thanks cost no call", { thread: [FINDING, ["writer", "Thanks!"]] }, []],
  ["a hidden comment", { thread: [FINDING, [...WHY, { hidden: true }]] }, []],
  ["an old comment", { thread: [FINDING, [...WHY, { createdAt: "2026-01-01T00:00:00Z" }]] }, []],
  ["someone else's thread", { thread: [["maintainer", "Rename it."], WHY] }, []],
  [
    "a thread opened for Reeve",
    { thread: [["maintainer", "@reeve-bot safe?"], answerTo("t1"), WHY] },
    ["t3"],
  ],
  [
    "maintainers go first",
    { said: [["writer", "/reeve ask why"]], thread: [FINDING, ["maintainer", "So?"]] },
    ["t2", "c1"],
  ],
])("%s", (_, given, expected) => {
  expect(asked(given)).toEqual(expected);
});

const unlisted = (facts) => facts.setup.policy.admission.allow.pop();

test.each([
  ["who is not admitted", unlisted, []],
  [
    "whose review a maintainer started",
    (facts) => unlisted(facts) && facts.record.commands.push(command(facts, "review")),
    ["t2"],
  ],
  ["who is blocked", (facts) => Object.assign(facts.trust, { mark: "blocked" }), []],
  ["whom the policy calls a bot", (facts) => facts.setup.policy.readiness.bots.push("writer"), []],
])("an author %s", (_, change, expected) => {
  expect(asked({ thread: [FINDING, WHY] }, change)).toEqual(expected);
});

test("on a maintainer's own account, Reeve answers that maintainer, and leaves their mentions to them", () => {
  const given = { said: [["writer", "@reeve-bot, a look?"]], thread: [FINDING, ["reeve-bot", "Sure?"]] };
  const shared = (facts) => {
    facts.writers.add(account("reeve-bot").id);
    facts.setup.policy.readiness.humans.push("reeve-bot");
  };
  expect(asked(given, shared)).toEqual(["t2"]);
});

test("on a pull request that the account's owner opened, a mention means them", () => {
  const theirs = ({ pull, snapshot }) => {
    for (const one of [pull, snapshot.pull]) one.author = account("reeve-bot");
  };
  expect(asked({ said: [["maintainer", "@reeve-bot why?"]] }, theirs)).toEqual([]);
});

test("a review's body can ask", () => {
  expect(
    asked({}, ({ snapshot }) => snapshot.reviews.push(aReview("commented", "maintainer", "@reeve-bot ok?"))),
  ).toEqual(["review-1"]);
});

test("an upgrade or a new store answers only the last hour's comments", () => {
  const question = (createdAt) => ["writer", "@reeve-bot why?", { createdAt }];
  const said = [
    ["reeve-bot", marker("review")],
    question("2026-03-01T10:00:00Z"),
    question("2026-03-01T11:59:00Z"),
  ];
  expect(asked({ said }, ({ record }) => delete record.listensSince)).toEqual(["c3"]);
});

test("the caps hold by the forge's markers alone, and the author's leave the maintainers theirs", () => {
  const rounds = (count) =>
    Array.from({ length: count }, (_, index) => [WHY, answerTo(`t${2 * index + 2}`)]).flat();
  const next = (count, last) => openQuestions(factsWith({ thread: [FINDING, ...rounds(count), last] }));
  expect(next(CAPS.inThread - 2, WHY)).toMatchObject([{ reaches: undefined }]);
  expect(next(CAPS.inThread - 1, WHY)).toMatchObject([{ reaches: "inThread" }]);
  expect(next(CAPS.inThread, WHY)).toEqual([]);
  expect(next(CAPS.inThread, ["maintainer", "Why?"])).toMatchObject([
    { side: "maintainer", reaches: undefined },
  ]);
});

test("comments that the model leaves unanswered have a cap too", () => {
  const silent = (count) => (facts) => {
    const exchanges = Array.from({ length: count }, (_, to) => ({
      to,
      thread: "other",
      side: "author",
      isSilent: true,
    }));
    facts.record.discussion = { exchanges, setbacks: {} };
  };
  expect(asked({ thread: [FINDING, WHY] }, silent(CAPS.exchanges - 1))).toEqual(["t2"]);
  expect(asked({ thread: [FINDING, WHY] }, silent(CAPS.exchanges))).toEqual([]);
});

test.each([
  ["maintainer", undefined, false],
  ["maintainer", "2026-03-01T12:00:05Z", true],
  ["writer", undefined, true],
])("in an outage, a question by %s with an approval at %s lets it merge: %s", (by, at, expected) => {
  const facts = factsWith({ said: [[by, "/reeve ask 1a2b3c4d"]] }, (facts) => {
    const failure = { kind: "unavailable", message: "Down.", transient: true };
    const settings = modelSettingsHash(facts.model, facts.setup.policy);
    const setback = { failure, at: facts.now.toISOString(), attempts: 1, settings };
    facts.record.discussion = { exchanges: [], setbacks: { maintainer: setback, author: setback } };
    if (at) facts.record.commands.push({ ...command(facts, "approve"), at });
  });
  expect(merges(facts)).toBe(expected);
});

test.each([
  ["that Reeve has dealt with", ["t2"], null, true],
  ["that it left to the author, or never answered", [], null, false],
  ["that was edited since", ["t2"], "2026-03-02T00:00:00Z", false],
])("a maintainer's question %s is read as one for Reeve, or not", (_, asides, editedAt, expected) => {
  const facts = factsWith({ thread: [FINDING, ["maintainer", "Does it leak?", { editedAt }]] });
  facts.record.discussion = { exchanges: [{ asides }], setbacks: {} };
  const statements = statementsOf(objectionFactsOf(facts, undefined));
  expect(statements.map(({ toReeve }) => toReeve !== undefined)).toEqual([expected]);
});

const [ASKED, BETWEEN, ANSWERED, LATER] = [1, 2, 3, 4].map((minute) => `2026-03-01T11:0${minute}:00Z`);
const approves = (by, submittedAt) => (facts) =>
  facts.snapshot.reviews.push({ ...aReview("approved", by, ""), submittedAt });
const overrides = (at) => (facts) => facts.record.commands.push({ ...command(facts, "approve"), at });
const asksAgain = ({ record }) => record.discussion.exchanges.push({ side: "maintainer", withdraws: [] });

test.each([
  ["defect", "author", "nothing", () => {}, false],
  ["defect", "maintainer", "a later approving review", approves("maintainer", LATER), true],
  ["defect", "maintainer", "an approving review before the answer", approves("maintainer", BETWEEN), false],
  ["defect", "author", "a stranger's approving review", approves("stranger", LATER), false],
  ["defect", "maintainer", "a later override", overrides(LATER), true],
  ["defect", "maintainer", "an override before the question", overrides("2026-03-01T11:00:00Z"), false],
  ["defect", "author", "an override before the question", overrides("2026-03-01T11:00:00Z"), true],
  ["defect", "maintainer", "another answer", asksAgain, false],
  ["unanswered", "maintainer", "nothing", () => {}, false],
  ["unanswered", "maintainer", "another answer", asksAgain, true],
])("after an exchange that holds (%s, %s) and %s, it merges or not", (holds, side, _, then, expected) => {
  const facts = factsWith({}, (facts) => {
    const exchange = { to: "c1", side, writtenAt: ASKED, at: ANSWERED, withdraws: [], asides: [], holds };
    facts.record.discussion = { exchanges: [exchange], setbacks: {} };
    then(facts);
  });
  expect(merges(facts)).toBe(expected);
});

test.each([
  [{ severity: "minor" }, true],
  [{ severity: "major" }, false],
  [{ severity: "minor", source: "rule:missing-tests" }, false],
  [{ severity: "minor", needsPerson: true }, false],
])("a withdrawal covers a finding that is now %j: %s", (fields, expected) => {
  const record = { commands: [], discussion: { exchanges: [{ withdraws: ["f1"] }] } };
  expect(dismissalsIn(record)(aFinding(fields))).toBe(expected);
});

test.each([
  ["is posted", [], ["t2"]],
  ["is dropped once a later question has its answer", [answerTo("t3")], []],
])("an answer that was stored late %s", (_name, later, posted) => {
  const thread = [FINDING, ["writer", "Why?"], ["writer", "Well?"], ...later];
  const facts = factsWith({ thread }, ({ record, now }) => {
    const exchanges = [{ to: "t3" }, { to: "t2", text: BECAUSE, at: now.toISOString() }];
    record.discussion = { exchanges, setbacks: {} };
  });
  expect(replyEffects(facts).map(({ id }) => id)).toEqual(posted);
});
