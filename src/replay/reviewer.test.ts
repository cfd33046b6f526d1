import { expect, test } from "vitest";
import type { Model, ModelRequest, Price } from "../adapters/model/port.ts";
import { type ModelReview, NO_USAGE } from "../domain/review.ts";
import { CappedReviewer } from "./reviewer.ts";

const REQUEST = { system: "", turns: [] } as ModelRequest;
const FINISHED = { opinion: { findings: [] }, failure: null } as ModelReview;

/** Each call costs 90 cents, of a cap of one dollar. */
function aCappedReviewer(price: Price | undefined) {
  const ask = async () => ({ usage: { ...NO_USAGE, calls: 1, costUsd: 0.9 } });
  const model = { name: "scripted", price, ask } as Model;
  const capped = new CappedReviewer({ main: model, named: () => model }, 1);
  return { capped, model: capped.next().main };
}

test("a review is unfinished if the cap refused any of its calls, even one that it can do without", async () => {
  const { capped, model } = aCappedReviewer({ input: 1, output: 10 });
  await model.ask(REQUEST);
  expect(capped.counted(FINISHED)).toBe(FINISHED);
  await model.ask(REQUEST);
  expect(capped.counted(FINISHED)).toMatchObject({ opinion: null, failure: { kind: "budget" } });
  expect([capped.spent.calls, capped.next()]).toEqual([1, undefined]);
});

test("under a cap, a model with no price counts at the assumed one", async () => {
  const { capped, model } = aCappedReviewer(undefined);
  await model.ask(REQUEST);
  await model.ask(REQUEST);
  expect(capped.spent.calls).toBe(1);
  expect(capped.halt).toContain("REEVE_MODEL_PRICE=0,0");
});
