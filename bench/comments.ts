// Measures how often a comment is rightly read as blocking or not, with no model. Unsure counts as not blocking.
// It prints totals only, so that the held-out rows stay unread.
// Usage: npm run bench:comments -- CORPUS.jsonl
import { z } from "zod";
import { readComment } from "../src/readiness/reading/read.ts";
import { loadCorpus } from "./corpus.ts";

const Row = z.object({
  id: z.union([z.string(), z.number()]),
  author: z.string(),
  kind: z.enum(["bot", "human"]),
  body: z.string(),
  blocking: z.boolean(),
});
type Row = z.infer<typeof Row>;

function score(rows: Row[], kind: Row["kind"]) {
  const results = rows
    .filter((row) => row.kind === kind)
    .map(({ body, author, blocking }) => {
      const { verdict } = readComment(body, { login: author, track: kind === "bot" ? "ci" : "human" });
      return { blocking, verdict };
    });
  const tally = (isRead: boolean, isLabelled: boolean) =>
    results.filter(({ verdict, blocking }) => (verdict === "blocking") === isRead && blocking === isLabelled)
      .length;
  const right = tally(true, true) + tally(false, false);
  return {
    rows: results.length,
    accuracy: results.length > 0 ? `${((100 * right) / results.length).toFixed(1)}%` : "-",
    TP: tally(true, true),
    FP: tally(true, false),
    FN: tally(false, true),
    TN: tally(false, false),
    unsure: results.filter(({ verdict }) => verdict === "unsure").length,
    "blocking, read as clear": results.filter(({ verdict, blocking }) => blocking && verdict === "clear")
      .length,
  };
}

const [path] = process.argv.slice(2);
if (!path) {
  console.error("Usage: npm run bench:comments -- CORPUS.jsonl");
  process.exit(2);
}
const { development, heldOut } = loadCorpus(path, Row);
console.table({
  "development, bots": score(development, "bot"),
  "development, people": score(development, "human"),
  "held out, bots": score(heldOut, "bot"),
  "held out, people": score(heldOut, "human"),
});
