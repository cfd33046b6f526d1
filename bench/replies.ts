// Measures how often a creator's reply is rightly read as settling an issue. It prints totals only, so that the held-out rows stay unread.
// Usage: npm run bench:replies -- CORPUS.jsonl [--model] [--parallel N] [--misses]
// Alone it scores the guess from wording. With --model it scores the reading of the model that the environment names:
// each row is read with no title and no earlier reply, and unread counts as not settled. --misses lists the ids of the
// development rows that were read wrongly.
import { parseArgs } from "node:util";
import PQueue from "p-queue";
import { z } from "zod";
import { modelFromEnv } from "../src/adapters/model/from-env.ts";
import { askAboutReply } from "../src/comments/replies/ask.ts";
import { isOnlyKeyword, isSettled } from "../src/comments/replies/read.ts";
import { DEFAULT_POLICY } from "../src/policy/schema.ts";
import { createMask } from "../src/text/secrets.ts";
import { loadCorpus } from "./corpus.ts";

const Row = z.object({ id: z.union([z.string(), z.number()]), body: z.string(), done: z.boolean() });
type Row = z.infer<typeof Row>;

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    model: { type: "boolean" },
    misses: { type: "boolean" },
    parallel: { type: "string", default: "8" },
  },
});
const [path] = positionals;
const concurrency = Number(values.parallel);
if (!path || !Number.isInteger(concurrency) || concurrency < 1)
  refuse("Usage: npm run bench:replies -- CORPUS.jsonl [--model] [--parallel N] [--misses]");
const model = values.model
  ? (modelFromEnv(process.env, "REEVE_ISSUE_MODEL") ?? refuse("--model needs a model. Set REEVE_MODEL."))
  : undefined;

const { completionKeywords } = DEFAULT_POLICY.commentHandling;
const mask = createMask([]);
const failures: string[] = [];

async function isCalledSettled({ body }: Row): Promise<boolean> {
  if (!model) return isSettled(body, completionKeywords);
  if (isOnlyKeyword(body, completionKeywords)) return true;
  const read = await askAboutReply({ body, isByCreator: true, completionKeywords }, model, mask);
  if ("failure" in read) failures.push(read.failure.message);
  return "answer" in read && read.answer.isSettled;
}

function score(rows: (Row & { isCalled: boolean })[]) {
  const tally = (isCalled: boolean, done: boolean) =>
    rows.filter((row) => row.isCalled === isCalled && row.done === done).length;
  const [TP, FP, FN, TN] = [tally(true, true), tally(true, false), tally(false, true), tally(false, false)];
  const share = (part: number, whole: number) => (whole > 0 ? `${((100 * part) / whole).toFixed(1)}%` : "-");
  return { rows: rows.length, precision: share(TP, TP + FP), recall: share(TP, TP + FN), TP, FP, FN, TN };
}

const queue = new PQueue({ concurrency });
const judged = (rows: Row[]) =>
  Promise.all(rows.map((row) => queue.add(async () => ({ ...row, isCalled: await isCalledSettled(row) }))));
const corpus = loadCorpus(path, Row);
const [development, heldOut] = await Promise.all([judged(corpus.development), judged(corpus.heldOut)]);
console.table({
  development: score(development),
  "held out": score(heldOut),
  all: score([...development, ...heldOut]),
});
if (values.misses)
  for (const { id, done } of development.filter((row) => row.isCalled !== row.done))
    console.log(`${id}: ${done ? "settled, and missed" : "wrongly called settled"}`);
if (failures.length > 0) console.error([`Unread: ${failures.length}`, ...new Set(failures)].join("\n"));
process.exitCode = failures.length > 0 ? 1 : 0;
