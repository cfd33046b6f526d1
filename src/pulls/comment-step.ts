import { budgeted } from "../budget/budgeted.ts";
import { readStatements } from "../comments/model/read.ts";
import type { ModelReadings } from "../comments/model/readings.ts";
import { loginOf } from "../comments/speakers.ts";
import type { Statement } from "../comments/statements.ts";
import { addUsage } from "../domain/review.ts";
import { modelSettingsHash } from "../engine/backoff.ts";
import type { Result } from "../engine/loop.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { count } from "../text/words.ts";
import { accepted } from "./commands/command.ts";
import { hashOfTexts, objectionFactsOf } from "./comment-holds.ts";
import type { PullFacts } from "./facts.ts";
import { statementsOf } from "./gate/objections.ts";
import type { PullRecord } from "./record.ts";

/** After so many, what has been paid for is stored before more is asked. */
const CALLS_IN_A_STEP = 20;

export async function readComments(
  statements: Statement[],
  facts: PullFacts,
  wiring: Wiring,
): Promise<Result<PullRecord>> {
  const { pull, record, setup } = facts;
  const chosen = commentModelOf(wiring);
  if (!chosen) throw new Error("a call was planned with no model");
  const model = budgeted(chosen, {
    ...wiring,
    budget: setup.policy.budget,
    author: pull.author,
    isStranger: false,
    item: pull.number,
    purpose: "review",
  });
  const known = record.comments?.readings ?? {};
  const options = { model, mask: wiring.mask, maxCalls: CALLS_IN_A_STEP };
  const { readings, usage, failure: raw } = await readStatements(statements, known, options);

  const failure = raw && { ...raw, message: await wiring.mask(raw.message) };
  const read = statements.filter(({ key }) => readings[key]);
  const texts = hashOfTexts(
    statements.filter(({ key, hasProse }) => hasProse && !known[key] && !readings[key]),
  );
  const lastFailure = failure && {
    failure,
    at: wiring.now().toISOString(),
    attempts: (record.comments?.lastFailure?.attempts ?? 0) + 1,
    settings: modelSettingsHash(facts.commentModel, setup.policy),
    texts,
    request: accepted(record, "review").at(-1)?.id,
  };
  const present = new Set(
    [...statements, ...statementsOf(objectionFactsOf(facts, undefined))].map(({ key }) => key),
  );
  const gone = new Set(Object.keys(known).filter((key) => !present.has(key)));
  return {
    update: (latest) => ({
      ...latest,
      comments: { readings: merged(latest.comments?.readings ?? {}, readings, gone), lastFailure },
      usage: addUsage(latest.usage, usage),
    }),
    notes: [
      {
        key: `comments:${hashOfTexts(read)}:${texts}`,
        action: `read ${failure ? "the comments" : count(read.length, "text")} with ${model.name}`,
        reason: failure?.message ?? outcomeOf(read, readings),
        outcome: failure ? "failed" : "done",
        usage,
      },
    ],
  };
}

export const commentModelOf = ({ issueModel, models }: Wiring) => issueModel ?? models?.main;

/** Where another run has read the same text meanwhile, an objection outranks the other reading. */
function merged(stored: ModelReadings, added: ModelReadings, gone: ReadonlySet<string>): ModelReadings {
  const kept = Object.entries(stored).filter(([key]) => !gone.has(key));
  return Object.fromEntries([...kept, ...Object.entries(added).filter(([key]) => !stored[key]?.objection)]);
}

function outcomeOf(read: Statement[], readings: ModelReadings): string {
  const events = read.flatMap(({ key, author }) => [
    ...(readings[key]?.withdraws ? [`${loginOf(author)} withdraws an objection.`] : []),
    ...(readings[key]?.objection ? [`${loginOf(author)} objects.`] : []),
  ]);
  return [...new Set(events)].join(" ") || "Nothing in them objects.";
}
