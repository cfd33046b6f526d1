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
const UNTESTED = "Nothing tests that an empty list makes this throw.";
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
  [
    "two defects of one aspect",
    {},
    { message: OTHER },
    [`major quality: ${EMPTY}`, `major quality: ${OTHER}`],
  ],
  [
    "a defect, and that it has no test",
    { aspect: "tests", message: UNTESTED },
    {},
    [`major quality: ${EMPTY}`, `major tests: ${UNTESTED}`],
  ],
  ["one defect, with and without its place", { line: 99, message: LIKE }, {}, [`major quality: ${EMPTY}`]],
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

describe("a dismissal", () => {
  test.each([
    ["a wish for a test", { aspect: "tests", message: UNTESTED }, {}],
    ["a defect", {}, { aspect: "security" }],
  ])("of %s does not silence a graver kind of finding in like words", async (_name, first, second) => {
    server.next(saying(first), saying(second));
    const dismissed = (await review(CHANGE)).opinion.findings;
    expect(decisionOf(await review(CHANGE, { dismissed }))).toBe("request-changes");
  });

  test("of one defect does not hide that another on its line is still there", async () => {
    const other = (quote) => ({ message: OTHER, quote });
    server.next(saying({}, other("step(0);\nstep(1);")), saying(other("step(0);\nstep(-1);")));
    const first = await review(CHANGE);
    const second = await review(aChange({ "src/widget.ts": CODE.replace("(1)", "(-1)") }), {
      earlier: { review: first, mayReuse: true, codeChanged: true },
      dismissed: first.opinion.findings.filter(({ message }) => message === EMPTY),
    });
    expect(shown(second)).toEqual([`major quality: ${OTHER}`]);
  });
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
    [
      "has a refuted one point to another, which gains no weight",
      ([, two]) => [{ outcome: "refuted", sameAs: two }],
      [BOTH[1], expect.stringContaining("A maintainer has to judge")],
    ],
    [
      "finds both old",
      ([one]) => [{ outcome: "not-new" }, { outcome: "not-new", sameAs: one }],
      [expect.stringContaining("A maintainer has to judge")],
    ],
    ["points to a refuted one", ([, two]) => [{ sameAs: two }, { outcome: "refuted" }], BOTH.slice(0, 1)],
  ])("%s", async (_name, rule, expected) => {
    server.always(saying({ severity: "blocker", aspect: "security", message: OTHER }, { line: 9 }));
    secondOpinion(rule);
    expect(shown(await review(CHANGE))).toEqual(expected);
  });

  test("follows a chain of repeats", async () => {
    server.always(saying({}, { line: 5 }, { line: 9 }));
    secondOpinion(([one, two]) => [{}, { sameAs: one }, { sameAs: two }]);
    expect(shown(await review(CHANGE))).toHaveLength(1);
  });

  test("closes nothing on malice that it calls minor", async () => {
    const { findings } = JSON.parse(objection({ aspect: "intent", severity: "blocker" }).text);
    server.always(approval({ findings, malicious: true }));
    secondOpinion(() => [{ outcome: "minor" }]);
    expect(decisionOf(await review(CHANGE))).toBe("needs-human");
  });

  const ELSEWHERE = { line: 9, message: OTHER };
  const [onward, back] = [([, old]) => [{ sameAs: old }], ([fresh]) => [{}, { sameAs: fresh }]];

  test.each([
    ["in place of it", [ELSEWHERE], onward],
    ["beside it", [{}, ELSEWHERE], onward],
    ["in better words", [{}, ELSEWHERE], back],
  ])("joins an open finding and its repeat %s", async (_name, findings, rule) => {
    server.next(saying({}), saying(...findings));
    const first = await review(CHANGE);
    secondOpinion(rule);
    const second = await review(CHANGE, { earlier: { review: first, mayReuse: true, codeChanged: true } });
    expect(second.opinion.findings).toEqual(first.opinion.findings);
  });

  test("cannot clear an open finding", async () => {
    server.next(saying({}), saying(ELSEWHERE));
    const first = await review(CHANGE);
    secondOpinion((ids) => ids.map(() => ({ outcome: "refuted", sameAs: ids[0] })));
    const second = await review(CHANGE, { earlier: { review: first, mayReuse: true, codeChanged: true } });
    expect(second.opinion.findings).toEqual(first.opinion.findings);
  });

  test("joins what two parts say of one defect", async () => {
    const long = CODE.repeat(6);
    server.next(saying({}), saying({ path: "src/x.ts", message: OTHER }));
    secondOpinion(onward);
    const result = await review(aChange({ "src/widget.ts": long, "src/x.ts": long }), {
      settings: { partSize: 3_000 },
    });
    expect([server.reviews.length, shown(result).length]).toEqual([2, 1]);
  });
});
