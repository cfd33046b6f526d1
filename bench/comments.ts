// Measures how often a comment is rightly read as blocking or not. It prints totals only, so that the held-out rows stay unread.
// Usage: npm run bench:comments -- CORPUS.jsonl [--model] [--parallel N]
// Alone it scores the guess of `reeve status`, where unsure counts as not blocking. With --model it scores the gate,
// on the model that the environment names: each row is the only comment on a pull request, and unread counts as held.
// So withdrawals are not measured. Rows are held out by a hash of their id. The wordings were chosen by their scores on
// those rows too, though nobody read them, so the guess does worse on new comments.
import { parseArgs } from "node:util";
import PQueue from "p-queue";
import { z } from "zod";
import { modelFromEnv } from "../src/adapters/model/from-env.ts";
import type { Model } from "../src/adapters/model/port.ts";
import { readComment } from "../src/comments/guess/read.ts";
import { readStatements } from "../src/comments/model/read.ts";
import { Policy } from "../src/policy/schema.ts";
import { objectionsTo } from "../src/pulls/gate/objections.ts";
import { createMask } from "../src/text/secrets.ts";
import { aComment, aSnapshot, REEVE } from "../test/support/pulls.ts";
import { loadCorpus } from "./corpus.ts";

const Row = z.object({
  id: z.union([z.string(), z.number()]),
  author: z.string(),
  kind: z.enum(["bot", "human"]),
  body: z.string(),
  blocking: z.boolean(),
});
type Row = z.infer<typeof Row>;
type Result = { isHeld: boolean; how: "guess" | "unsure" | "form" | "model" | "unread" };

function byWording({ body, author, kind }: Row): Result {
  const { verdict } = readComment(body, { login: author, track: kind === "bot" ? "ci" : "human" });
  return { isHeld: verdict === "blocking", how: verdict === "unsure" ? "unsure" : "guess" };
}

const [policy, mask] = [Policy.parse({}), createMask([])];
const failures = new Set<string>();

async function byTheGate({ body, author: login, kind }: Row, model: Model): Promise<Result> {
  const author = { id: "commenter", login, isBot: kind === "bot" };
  const facts = {
    snapshot: aSnapshot({ comments: [aComment(body, login, { author })] }),
    identity: REEVE,
    policy,
    writers: new Set([author.id]),
    approvals: [],
    overriddenAt: undefined,
    readings: {},
  };
  const { readings, usage, failure } = await readStatements(
    objectionsTo(facts).inForce,
    {},
    { model, mask, maxCalls: 1 },
  );
  if (failure) failures.add(failure.message);
  const { fixed, inferred, inForce } = objectionsTo({ ...facts, readings });
  if (inForce.some(({ key, hasProse }) => hasProse && !readings[key])) return { isHeld: true, how: "unread" };
  return { isHeld: fixed.length + inferred.length > 0, how: usage.calls > 0 ? "model" : "form" };
}

function score(rows: (Row & Result)[], hows: Result["how"][]) {
  const tally = (isHeld: boolean, blocking: boolean) =>
    rows.filter((row) => row.isHeld === isHeld && row.blocking === blocking).length;
  const [TP, FP, FN, TN] = [tally(true, true), tally(true, false), tally(false, true), tally(false, false)];
  const share = (part: number, whole: number) => (whole > 0 ? `${((100 * part) / whole).toFixed(1)}%` : "-");
  return {
    rows: rows.length,
    accuracy: share(TP + TN, rows.length),
    "blocking, held": share(TP, TP + FN),
    "false holds": share(FP, FP + TN),
    ...{ TP, FP, FN, TN },
    ...Object.fromEntries(hows.map((how) => [how, rows.filter((row) => row.how === how).length])),
  };
}

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: "boolean" }, parallel: { type: "string", default: "8" } },
});
const [path] = positionals;
const concurrency = Number(values.parallel);
if (!path || !Number.isInteger(concurrency) || concurrency < 1)
  refuse("Usage: npm run bench:comments -- CORPUS.jsonl [--model] [--parallel N]");
const model = values.model
  ? (modelFromEnv(process.env, "REEVE_ISSUE_MODEL") ?? refuse("--model needs a model. Set REEVE_MODEL."))
  : undefined;

const queue = new PQueue({ concurrency });
const judged = (rows: Row[]) =>
  Promise.all(
    rows.map((row) =>
      queue.add(async () => ({ ...row, ...(model ? await byTheGate(row, model) : byWording(row)) })),
    ),
  );
const corpus = loadCorpus(path, Row);
const [development, heldOut] = await Promise.all([judged(corpus.development), judged(corpus.heldOut)]);
const of = (rows: (Row & Result)[], kind?: Row["kind"]) =>
  score(
    rows.filter((row) => !kind || row.kind === kind),
    model ? ["form", "model", "unread"] : ["unsure"],
  );
console.table({
  "development, bots": of(development, "bot"),
  "development, people": of(development, "human"),
  "held out, bots": of(heldOut, "bot"),
  "held out, people": of(heldOut, "human"),
  all: of([...development, ...heldOut]),
});
for (const message of failures) console.error(message);
process.exitCode = failures.size > 0 ? 1 : 0;
