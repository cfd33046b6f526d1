import { expect, test } from "vitest";
import { aReader, aSnapshot, aThread } from "../../../test/support/readiness.ts";
import { NO_USAGE } from "../../domain/review.ts";
import { MAX_READ_LENGTH, notTakenBack, objectionIn, statementsIn } from "../statements.ts";
import { readStatements } from "./read.ts";

const MEANINGS = { Legal: "wait", convinced: "withdraws" } as const;
const stated = (said, change = {}) => statementsIn(aSnapshot(said, change), new Map(), () => "reviewer");
const objections = (statements, readings) =>
  notTakenBack(statements, readings).flatMap((one) => (objectionIn(one, readings) ? one.body : []));

function answering(...answers) {
  const reader = aReader();
  const ask = async () => ({ usage: NO_USAGE, text: JSON.stringify({ readings: answers.shift() }) });
  return { ...reader, model: { ...reader.model, ask } };
}
const reading = (text, more = {}) => ({
  text,
  summary: "",
  stance: "none",
  withdraws: [],
  quote: "",
  ...more,
});

test("a withdrawal reaches an objection that an earlier call read", async () => {
  const chatter = Array.from({ length: 25 }, (_, n) => ["a", `Remark ${n}`]);
  const statements = stated([["a", "Legal first."], ...chatter, ["a", "I am convinced."]]);
  const reader = aReader(MEANINGS);
  const { readings } = await readStatements(statements, {}, reader);
  expect([objections(statements, readings), reader.prompts.length]).toEqual([[], 3]);
});

test("settling one point leaves the other", async () => {
  const statements = stated([
    ["a", "Legal first."],
    ["a", "A typo."],
    ["a", "The typo is **gone**, thanks."],
  ]);
  const reader = answering([
    reading(1, { stance: "wait" }),
    reading(2, { stance: "change" }),
    reading(3, { withdraws: [2], quote: "The typo is **gone**" }),
  ]);
  expect(objections(statements, (await readStatements(statements, {}, reader)).readings)).toEqual([
    "Legal first.",
  ]);
});

test("a reply in a thread withdraws nothing outside it", async () => {
  const threads = [aThread([["a", "I am convinced.", { id: "9", createdAt: "2027-01-01T00:00:00Z" }]])];
  const statements = stated([["a", "Legal first."]], { threads });
  const { readings } = await readStatements(statements, {}, aReader(MEANINGS));
  expect(objections(statements, readings)).toEqual(["Legal first."]);
});

test("a repair that drops an objection is no reading, and other writers are still read", async () => {
  const statements = stated([
    ["a", "Legal first."],
    ["b", "Nice."],
  ]);
  const reader = answering([{ text: 1, stance: "wait" }], [reading(1)], [reading(1)]);
  const { readings, failure } = await readStatements(statements, {}, reader);
  expect([Object.keys(readings), failure?.kind]).toEqual([[statements[1].key], "malformed"]);
});

test("a text is read whole or not at all, and no markup hides its end", async () => {
  const statements = stated([
    ["a", "x ".repeat(MAX_READ_LENGTH)],
    ["a", "```\n<!--\n```\nLegal first."],
  ]);
  const { readings } = await readStatements(statements, {}, aReader(MEANINGS));
  expect(readings).toEqual({ [statements[1].key]: { objection: expect.anything() } });
});
