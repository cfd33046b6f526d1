import type { Model } from "../../adapters/model/port.ts";
import { askFor } from "../../adapters/model/structured.ts";
import { addUsage, type ModelFailure, NO_USAGE, type Usage } from "../../domain/review.ts";
import { groupBy } from "../../text/group-by.ts";
import { stripInvisible } from "../../text/invisible.ts";
import { fenced, visibleProse } from "../../text/prompt-text.ts";
import type { Mask } from "../../text/secrets.ts";
import { spokenLines } from "../../text/spoken-lines.ts";
import { clip } from "../../text/words.ts";
import { withoutCode } from "../markdown/code.ts";
import { canWithdraw, isUnreadable, objectionIn, type Statement } from "../statements.ts";
import { Answer, TASK } from "./prompt.ts";
import type { ModelReading, ModelReadings } from "./readings.ts";

const ONE_CALL = { texts: 10, characters: 16_000, earlierObjections: 50 };
const MAX_SUMMARY = 200;
/** Far more than an answer needs, since thinking counts against it. */
const MAX_OUTPUT_TOKENS = 8_000;

/** After one of these, other writers can still be read. Any other failure would only be met again. */
const CAUSED_BY_THE_TEXT = new Set<ModelFailure["kind"]>(["malformed", "refused", "cut-off"]);

export type ReaderOptions = {
  model: Model;
  mask: Mask;
  maxCalls: number;
  /** The operator's own instructions. */
  context?: string | undefined;
};

export type ReadResult = { readings: Record<string, ModelReading>; usage: Usage; failure?: ModelFailure };

/**
 * Has the model read the prose among `statements` that `known` does not cover. Each call holds one writer's
 * words, so that nobody can talk the model out of someone else's objection.
 */
export async function readStatements(
  statements: Statement[],
  known: ModelReadings,
  options: ReaderOptions,
): Promise<ReadResult> {
  const result: ReadResult = { readings: {}, usage: NO_USAGE };
  let calls = 0;
  for (const own of groupBy(statements, ({ writer }) => writer).values()) {
    const read = own.filter(({ key }) => known[key]);
    const objections = new Map(read.flatMap((one) => entryOf(one, known)));
    for (const batch of batchesOf(
      own.filter((one) => one.hasProse && !known[one.key] && !isUnreadable(one)),
    )) {
      if (calls++ >= options.maxCalls) return result;
      const { readings, usage, failure } = await ask(batch, [...objections.values()], options);
      result.usage = addUsage(result.usage, usage);
      if (failure) {
        result.failure = failure;
        if (CAUSED_BY_THE_TEXT.has(failure.kind)) break;
        return result;
      }
      Object.assign(result.readings, readings);
      for (const [key, objection] of batch.flatMap((one) => entryOf(one, readings)))
        objections.set(key, objection);
      for (const key of Object.values(readings).flatMap(({ withdraws = [] }) => withdraws))
        objections.delete(key);
    }
  }
  return result;
}

type Objection = { statement: Statement; summary: string };

function entryOf(statement: Statement, readings: ModelReadings): [string, Objection][] {
  const objection = objectionIn(statement, readings);
  return objection && !statement.isDescription
    ? [[statement.key, { statement, summary: objection.summary }]]
    : [];
}

function batchesOf(statements: Statement[]): Statement[][] {
  const batches: Statement[][] = [];
  let size = 0;
  for (const statement of statements) {
    const last = batches.at(-1);
    size += statement.body.length;
    if (last && last.length < ONE_CALL.texts && size <= ONE_CALL.characters) last.push(statement);
    else {
      batches.push([statement]);
      size = statement.body.length;
    }
  }
  return batches;
}

const WRITERS = { author: "the pull request's author", reviewer: "a reviewer", bot: "a bot" };

async function ask(batch: Statement[], open: Objection[], options: ReaderOptions): Promise<ReadResult> {
  const { model, mask, context } = options;
  const earlier = open.slice(-ONE_CALL.earlierObjections);
  const numbered = [...earlier.map(({ statement }) => statement), ...batch];
  const threads = [...new Set(numbered.flatMap(({ thread }) => thread ?? []))];
  const placeOf = ({ thread, isDescription, stance }: Statement) => {
    if (thread) return `in thread ${threads.indexOf(thread) + 1}, on some lines of the code`;
    if (isDescription) return "the title and the description";
    return stance === "approved" ? "sent with an approving review" : "in the conversation";
  };
  const texts = await Promise.all(batch.map((statement) => shown(statement, mask)));
  const numberOf = (index: number) => earlier.length + index + 1;
  const prompt = [
    `The writer is ${WRITERS[batch[0]?.role ?? "reviewer"]}.`,
    ...earlier.map(
      ({ statement, summary }, index) =>
        `Earlier objection ${index + 1} (${placeOf(statement)}), in short:\n${fenced("untrusted", summary)}`,
    ),
    ...batch.map(
      (statement, index) =>
        `New text ${numberOf(index)} (${placeOf(statement)}${addresseeOf(statement)}):\n${fenced("untrusted", texts[index] ?? "")}`,
    ),
  ].join("\n\n");

  const wanted = batch.map((_, index) => numberOf(index));
  const shape = Answer.refine(
    ({ readings }) => wanted.every((number) => readings.filter(({ text }) => text === number).length === 1),
    `give exactly one reading for each of the texts ${wanted.join(", ")}`,
  );
  const reply = await askFor(
    { ...model, ask: (request) => model.ask({ ...request, maxOutputTokens: MAX_OUTPUT_TOKENS }) },
    {
      system: context ? `${TASK}\n\nThe maintainer adds:\n${await mask(context)}` : TASK,
      turns: [{ role: "user", text: prompt }],
      name: "comment_reading",
      retracts: (malformed, repaired) => objectionsIn(malformed) > objectionsIn(JSON.stringify(repaired)),
    },
    shape,
  );
  if ("failure" in reply) return { readings: {}, ...reply };

  const readings: ReadResult["readings"] = {};
  for (const { text, stance, summary, withdraws, quote } of reply.answer.readings) {
    const index = wanted.indexOf(text);
    const statement = batch[index];
    if (!statement) continue;
    const isOwnWord = statement.role === "bot" || says(texts[index] ?? "", quote);
    const keys = numbered
      .filter((one, at) => at + 1 < text && withdraws.includes(at + 1) && canWithdraw(statement, one))
      .map(({ key }) => key);
    readings[statement.key] = {
      ...(stance !== "none" && {
        objection: { kind: stance, summary: clip(await mask(summary), MAX_SUMMARY) },
      }),
      ...(isOwnWord && keys.length > 0 && { withdraws: keys }),
    };
  }
  return { readings, usage: reply.usage };
}

const addresseeOf = ({ toReeve }: Statement) =>
  toReeve ? `; it replies to or names Reeve, whose account is ${toReeve}` : "";

const objectionsIn = (answer: string) => answer.match(/"stance"\s*:\s*"(?!none")/g)?.length ?? 0;

/** Bots hide pages of state in HTML comments. Other texts go whole, since `<!--` in code hides nothing. */
async function shown({ role, body }: Statement, mask: Mask): Promise<string> {
  const mayHide = role === "bot" && withoutCode(body).split("<!--").length === body.split("<!--").length;
  return mayHide ? visibleProse(body, mask) : mask(stripInvisible(await mask(body)));
}

/** A quoted reply carries someone else's words into the call, and those must not withdraw anything. */
function says(text: string, quote: string): boolean {
  const bare = (words: string) => words.replace(/[\s\p{P}`~\uFFFC]/gu, "").toLowerCase();
  return bare(quote) !== "" && bare(spokenLines(text).join("")).includes(bare(quote));
}
