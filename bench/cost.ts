// What reviews cost, counted in tokens sent. No real model is asked, so this says nothing of their quality.
// A token is 4 characters of all that is sent, schema and tools included, at $3 a million in and $15 out.
// Answers are assumed: 500 tokens for a review, 200 for a refutation and 50 for a tool call. Only the last
// row counts a cache, which starts cold. The check for a cut prompt, which the providers' own addresses
// never get, is not counted.
import { costOfFix, costOfPush } from "../test/support/review-cost.ts";
import type { Figure } from "./figures.ts";

export async function* cost(): AsyncIterable<Figure> {
  const { first, push } = await costOfPush();
  yield {
    name: "Tokens sent for a one-file push to 20 files of 200 lines",
    value: push.input,
    baseline: ["first review", first.input],
    target: ["ratio", "at most", 0.2],
  };
  const plain = await costOfFix();
  const withTools = await costOfFix({ findsDefect: true, looksUp: true });
  const fix = { unit: "$", target: ["value", "at most", 0.1] } satisfies Partial<Figure>;
  const baseline: Figure["baseline"] = ["nothing found", plain.dollars];
  yield { ...fix, name: "A 200-line fix, nothing found", value: plain.dollars };
  yield {
    ...fix,
    name: "With a major finding",
    value: (await costOfFix({ findsDefect: true })).dollars,
    baseline,
  };
  yield { ...fix, name: "And a round of tools", value: withTools.dollars, baseline };
  yield {
    name: "The same with Anthropic's prompt cache",
    value: withTools.cachedDollars,
    unit: "$",
    baseline: ["no cache", withTools.dollars],
  };
}
