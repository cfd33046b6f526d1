import { randomUUID } from "node:crypto";
import type { Forge } from "../adapters/forge/port.ts";
import type { Model, ModelReply, ModelRequest, Models } from "../adapters/model/port.ts";
import type { Store } from "../adapters/store/port.ts";
import type { Account } from "../domain/account.ts";
import { messageOf } from "../domain/errors.ts";
import { type ModelFailure, NO_USAGE } from "../domain/review.ts";
import { keyOf } from "../engine/documents.ts";
import { Allowance } from "./allowance.ts";
import {
  type Caps,
  capInTheWay,
  nameOf,
  spentForReview,
  spentForToday,
  utcDay,
  withPriceNote,
} from "./caps.ts";
import { type Bounded, bounded, countedDollars } from "./estimate.ts";
import { type Entry, LEDGERS, Ledger } from "./ledger.ts";

type Context = {
  store: Store;
  forge: Pick<Forge, "host" | "repository">;
  now: () => Date;
  budget: Caps;
  author: Account | null;
  isStranger: boolean;
  item: number;
  purpose: Entry["purpose"];
  /** What to blame, where `dollarsPerReview` stands in for another setting. */
  capName?: string;
};

type Storeless = Pick<Context, "budget" | "capName">;

/** The budget of one review or reply. The models that it wraps share its `dollarsPerReview`. */
type OpenBudget = { wrap(model: Model): Model };

/** Given no store, it keeps to `dollarsPerReview` alone. */
function openBudget(context: Context | Storeless): OpenBudget {
  const { budget } = context;
  const allowance = new Allowance(budget.dollarsPerReview);
  const daily = "store" in context ? [budget.dollarsPerDay, budget.dollarsPerAuthorPerDay] : [];
  const smallestCap = Math.min(budget.dollarsPerReview, ...daily);

  async function ask(model: Model, asked: ModelRequest): Promise<ModelReply> {
    const call = bounded(asked, model, smallestCap);
    const release = await allowance.hold(call.estimate);
    if (!release) return notAsked(spentForReview(budget, call, context.capName));
    let cost = call.estimate;
    try {
      const reply = await ("store" in context ? onLedger(context, model, call) : model.ask(call.request));
      cost = countedDollars(call, reply);
      return call.isShortened ? blamingTheBudget(reply, call) : reply;
    } finally {
      release(cost);
    }
  }

  return { wrap: (model) => ({ ...model, ask: (asked) => ask(model, asked) }) };
}

/** For a panel, whose models share one review's budget. Make a new one for each review. */
export function budgetedPanel(models: Models, context: Context | Storeless): Models {
  const { wrap } = openBudget(context);
  return { main: wrap(models.main), named: (name) => wrap(models.named(name)) };
}

/** For a review or reply that uses one model. Make a new one for each. */
export function budgeted(model: Model, context: Context | Storeless): Model {
  return openBudget(context).wrap(model);
}

/** For a run of many reviews that is on no ledger. All that it wraps shares one day's dollars. */
export function runBudget(budget: Caps): OpenBudget {
  const capName = `${nameOf(budget, "dollarsPerDay")}, which caps one run,`;
  return openBudget({ budget: { ...budget, dollarsPerReview: budget.dollarsPerDay }, capName });
}

async function onLedger(context: Context, model: Model, call: Bounded) {
  const { store, forge, budget, isStranger, item, purpose } = context;
  const now = context.now();
  const ledger = new Ledger(store, keyOf(forge, LEDGERS, utcDay(now)));
  const key = randomUUID();
  const author = context.author?.id ?? null;
  const entry: Entry = { ...standing(call), purpose, item, author };
  try {
    const cap = await ledger.reserve(key, entry, (day) => capInTheWay(budget, day, entry, isStranger));
    if (cap) return notAsked(spentForToday(budget, cap, call, now));
  } catch (error) {
    const message = `The model was not asked, since the budget could not be checked: ${messageOf(error)}`;
    return notAsked({ kind: "unavailable", message, transient: true });
  }
  const reply = await model.ask(call.request);
  const { calls } = reply.usage;
  // The answer is paid for, so a failing store does not lose it. The reservation then stands.
  await ledger
    .settle(key, { ...outcomeOf(reply, call), ...(calls !== 1 && { calls }), purpose, item, author })
    .catch(() => {});
  return reply;
}

type Outcome = Pick<Entry, "state" | "inputTokens" | "outputTokens" | "dollars" | "assumedDollars">;

/** What rests on an assumed price counts against the caps, and is never reported as spent. */
function amountOf({ price }: Bounded, dollars: number): Pick<Entry, "dollars" | "assumedDollars"> {
  return price.assumed ? { dollars: null, assumedDollars: dollars } : { dollars };
}

function standing(call: Bounded): Outcome {
  return { state: "reserved", inputTokens: 0, outputTokens: 0, ...amountOf(call, call.estimate) };
}

function outcomeOf(reply: ModelReply, call: Bounded): Outcome {
  const billed = "failure" in reply ? reply.billed : undefined;
  if (billed === "nothing") return { state: "unserved", inputTokens: 0, outputTokens: 0, dollars: 0 };
  const { inputTokens, outputTokens, costUsd } = reply.usage;
  if (billed === "unknown" || (costUsd === null && !call.price.assumed)) return standing(call);
  const amount = costUsd === null ? amountOf(call, countedDollars(call, reply)) : { dollars: costUsd };
  return { state: "settled", inputTokens, outputTokens, ...amount };
}

function notAsked(failure: ModelFailure): ModelReply {
  return { usage: NO_USAGE, failure, billed: "nothing" };
}

function blamingTheBudget(reply: ModelReply, { price }: Bounded): ModelReply {
  if (!("failure" in reply) || reply.failure.kind !== "cut-off") return reply;
  const message = `${reply.failure.message} Or raise the smallest dollar cap in \`budget\`, which also limits an answer.`;
  return { ...reply, failure: { ...reply.failure, message: withPriceNote(message, price) } };
}
