// What reviews cost, counted in tokens sent. No real model is asked, so this says nothing of their quality.
import { ASSUMED_OUTPUT, costOfFix, costOfPush } from "../test/support/review-cost.ts";

const { first, push, share } = await costOfPush();
const rows = {
  "20 files of 200 lines, first review": first,
  "a push to one of them": push,
  "200-line fix, nothing found": await costOfFix(),
  "200-line fix, one major finding": await costOfFix({ findsDefect: true }),
  "the same, each panellist reads 60 more lines": await costOfFix({ findsDefect: true, looksUp: true }),
};

for (const [name, { calls, input, dollars, review }] of Object.entries(rows)) {
  const sent = `${calls} calls, ${input.toLocaleString("en")} tokens sent, $${dollars.toFixed(3)}`;
  console.log(`${name.padEnd(46)}${sent} (${review.panel.join(", ")})`);
}
const { review, refutation, toolCall } = ASSUMED_OUTPUT;
console.log(`
The push sends ${(share * 100).toFixed(1)}% of what the first review did.
A token is 4 characters, schema and tools included. Prices are $3 a million in and $15 out, with no caching.
Assumed output: ${review} tokens for a review call, ${refutation} for a refutation and ${toolCall} for a tool call.`);
