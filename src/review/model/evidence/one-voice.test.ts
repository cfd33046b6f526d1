import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { aChange } from "../../../../test/support/changes.ts";
import { bySeat, PLANTED, reviewerOn, sourcesOf } from "../../../../test/support/model-review.ts";
import {
  answer,
  approval,
  objection,
  startScriptedModel,
  toolCall,
} from "../../../../test/support/scripted-model.ts";
import { verdictOf } from "../../verdict.ts";

const server = await startScriptedModel();
const review = reviewerOn(server);
afterAll(() => server.stop());
beforeEach(() => server.reset());

const CODE = Array.from({ length: 20 }, (_, index) => `step(${index});\n`).join("");
const CHANGE = aChange({ "src/widget.ts": CODE });
const [EMPTY, LIKE, OTHER] = [
  "An empty list makes this throw.",
  "An empty list makes this line throw.",
  "The name reaches the shell unquoted.",
];
const saying = (...findings) =>
  approval({ findings: findings.map((finding) => JSON.parse(objection(finding).text).findings[0]) });
const shown = ({ opinion }) =>
  opinion.findings
    .map(({ severity, source, message }) => `${severity} ${source.slice(6)}: ${message}`)
    .sort();
const decisionOf = (result) => verdictOf({ category: "bugfix", ruleFindings: [], review: result }).decision;

/** `rule` gets the ids of the claims, and gives the fields of each ruling that differ from "stands". */
function secondOpinion(rule) {
  server.refutations.always(({ prompt }) => {
    const ids = Array.from(prompt.matchAll(/^Claim (\w+)/gm), ([, id]) => id);
    const own = rule(ids);
    return answer({
      rulings: ids.map((id, at) => ({ id, reason: "See step 3.", outcome: "stands", ...own[at] })),
    });
  });
}

test.each([
  ["the same words under two aspects", {}, { aspect: "security" }, [`major security: ${EMPTY}`]],
  ["like words", { message: LIKE }, { aspect: "security" }, [`major security: ${LIKE}`]],
  ["one aspect in other words", { severity: "blocker" }, { message: OTHER }, [`blocker quality: ${EMPTY}`]],
  [
    "a graver word and an alarm",
    { severity: "blocker" },
    { aspect: "security" },
    [`blocker security: ${EMPTY}`],
  ],
  [
    "a lesser remark",
    {},
    { aspect: "security", severity: "minor", message: OTHER },
    [`major quality: ${EMPTY}`],
  ],
  ["the whole change, twice", { path: "" }, { path: "", aspect: "security" }, [`major security: ${EMPTY}`]],
  [
    "two defects on a line",
    {},
    { aspect: "security", message: OTHER },
    [`major quality: ${EMPTY}`, `major security: ${OTHER}`],
  ],
  ["one fault in two places", {}, { line: 9 }, [`major quality: ${EMPTY}`, `major quality: ${EMPTY}`]],
])("two specialists report %s", async (_name, quality, security, expected) => {
  server.always(bySeat({ quality: saying(quality), security: saying(security) }));
  expect(shown(await review(CHANGE, { isFull: true }))).toEqual(expected);
});

test("one reader's two defects on a line are two findings, and stay so after a push", async () => {
  server.next(saying({}, { message: OTHER }), saying({ message: OTHER }, {}));
  const first = await review(CHANGE);
  expect(shown(first)).toEqual([`major quality: ${EMPTY}`, `major quality: ${OTHER}`]);
  const second = await review(CHANGE, { earlier: { review: first, mayReuse: true, codeChanged: true } });
  expect(second.opinion.findings).toEqual(first.opinion.findings);
});

test("a finding that comes back under another aspect is the same finding", async () => {
  server.next(saying({ aspect: "security" }), saying({ message: LIKE }));
  const first = await review(CHANGE);
  const second = await review(CHANGE, { earlier: { review: first, mayReuse: true, codeChanged: true } });
  expect(second.opinion.findings).toMatchObject([
    { id: first.opinion.findings[0].id, source: "model:security" },
  ]);
});

describe("the second opinion", () => {
  test("sees the other files, what the reader looked up, and other wordings", async () => {
    const sources = sourcesOf({ "src/shop.ts": "buy([]);\n" });
    server.next(toolCall("read_file", { path: "src/shop.ts" }), saying({}, { message: LIKE }));
    await review(aChange({ "src/widget.ts": CODE, "src/cart.ts": "fill();\n" }), { sources });
    const { prompt } = server.refutations.requests[0];
    for (const part of ["fill();", "buy([]);", EMPTY, LIKE]) expect(prompt).toContain(part);
  });

  test("sees the lines that a reader cites in place of its lookups, masked, and none of an unlisted file", async () => {
    const shop = `open();\nbuy("${PLANTED}");\npay();\nleave();\n`;
    const sources = sourcesOf({ "src/shop.ts": shop }, { ".env": "NAME=private\n" });
    const evidence = ["src/shop.ts:2-3", ".env:1", "nonsense", "src/shop.ts:90-99"];
    server.next(toolCall("read_file", { path: "src/shop.ts" }), saying({ evidence }));
    await review(CHANGE, { sources });
    const { prompt } = server.refutations.requests[0];
    expect(prompt).toContain('after the change:\n2: buy("[masked]");\n3: pay();\n\nClaim');
    expect(prompt).not.toMatch(/open\(\)|private/);
  });

  test.each([
    [
      "not-new",
      {},
      "approve",
      `minor quality: ${EMPTY} A second reading found that it is not new: See step 3.`,
    ],
    ["minor", {}, "approve", `minor quality: ${EMPTY} A second reading found it minor: See step 3.`],
    ["minor", { severity: "blocker" }, "request-changes", `major quality: ${EMPTY}`],
    ["minor", { aspect: "security" }, "needs-human", expect.stringContaining("A maintainer has to judge")],
    ["not-new", { aspect: "intent" }, "needs-human", expect.stringContaining("A maintainer has to judge")],
  ])("rules %s on %j", async (outcome, finding, decision, expected) => {
    server.always(saying(finding));
    secondOpinion(() => [{ outcome }]);
    const result = await review(CHANGE);
    expect([decisionOf(result), ...shown(result)]).toEqual([decision, expected]);
  });

  const BOTH = [`blocker security: ${OTHER}`, `major quality: ${EMPTY}`];

  test.each([
    ["picks the better wording", ([, two]) => [{ sameAs: two }], [`blocker security: ${EMPTY}`]],
    [
      "has each point to the other",
      ([one, two]) => [{ sameAs: two }, { sameAs: one }],
      [`blocker security: ${EMPTY}`],
    ],
    ["has one point to itself", ([one]) => [{ sameAs: one }], BOTH],
    ["points to no claim", () => [{ sameAs: "00000000" }], BOTH],
    ["points to a refuted one", ([, two]) => [{ sameAs: two }, { outcome: "refuted" }], BOTH.slice(0, 1)],
  ])("%s", async (_name, rule, expected) => {
    server.always(saying({ severity: "blocker", aspect: "security", message: OTHER }, { line: 9 }));
    secondOpinion(rule);
    expect(shown(await review(CHANGE))).toEqual(expected);
  });
});
