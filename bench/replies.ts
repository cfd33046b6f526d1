import { z } from "zod";
import { isSettled } from "../src/comments/replies/read.ts";
import { loadCorpus } from "./corpus.ts";

const Reply = z.object({ id: z.union([z.string(), z.number()]), body: z.string(), done: z.boolean() });
type Reply = z.infer<typeof Reply>;

const KEYWORDS = ["thank you", "thanks", "done", "complete", "finished"];

/** Totals only: a held-out row that someone has seen is held out no longer. */
function score(replies: Reply[]): string {
  const called = replies.filter(({ body }) => isSettled(body, KEYWORDS));
  const settled = replies.filter(({ done }) => done).length;
  const tp = called.filter(({ done }) => done).length;
  const counts = [tp, called.length - tp, settled - tp, replies.length - called.length - settled + tp];
  return `precision ${ratio(tp, called.length)}, recall ${ratio(tp, settled)}, TP/FP/FN/TN ${counts.join("/")}`;
}

function ratio(part: number, whole: number): string {
  return whole === 0 ? "n/a" : (part / whole).toFixed(3);
}

const [path] = process.argv.slice(2);
if (path === undefined) {
  console.error("Usage: tsx bench/replies.ts CORPUS.jsonl (each row has id, body and done)");
  process.exit(2);
}
const { development, heldOut } = loadCorpus(path, Reply);
console.log(`development: ${score(development)}`);
console.log(`held out:    ${score(heldOut)}`);
