import { randomUUID } from "node:crypto";
import type { Account } from "../../domain/account.ts";
import { messageOf } from "../../domain/errors.ts";
import { type ModelFailure, NO_USAGE } from "../../domain/review.ts";
import type { Forge } from "../../forge/port.ts";
import type { Model, ModelReply, ModelRequest, Models } from "../../model/port.ts";
import type { Store } from "../../store/port.ts";
import { keyOf } from "../documents.ts";
import { Allowance } from "./allowance.ts";
import { type Caps, capInTheWay, spentForReview, spentForToday, utcDay } from "./caps.ts";
import { bounded } from "./estimate.ts";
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

/** The budget of one review or reply. The models that it wraps share its `dollarsPerReview`. */
type OpenBudget = { wrap(model: Model): Model };

/** Given no store, it keeps to `dollarsPerReview` alone. */
function openBudget(context: Context | { budget: Caps }): OpenBudget {
  const { budget } = context;
  const allowance = new Allowance(budget.dollarsPerReview);
  const daily = "store" in context ? [budget.dollarsPerDay, budget.dollarsPerAuthorPerDay] : [];
  const smallestCap = Math.min(budget.dollarsPerReview, ...daily);

  async function ask(model: Model, asked: ModelRequest): Promise<ModelReply> {
    const { request, estimate, isShortened } = bounded(asked, model.price, smallestCap);
    const release = await allowance.hold(estimate ?? 0);
    if (!release)
      return notAsked(
        spentForReview(budget, estimate ?? 0, "store" in context ? context.capName : undefined),
      );
    let cost = estimate;
    try {
      const call = () => model.ask(request);
      const reply = await ("store" in context ? onLedger(context, estimate, call) : call());
      cost = outcomeOf(reply, estimate).dollars;
      return isShortened ? blamingTheBudget(reply) : reply;
    } finally {
      release(cost ?? 0);
    }
  }

  return { wrap: (model) => ({ name: model.name, price: model.price, ask: (asked) => ask(model, asked) }) };
}

/** For a panel, whose models share one review's budget. Make a new one for each review. */
export function budgetedPanel(models: Models, context: Context | { budget: Caps }): Models {
  const { wrap } = openBudget(context);
  return { main: wrap(models.main), named: (name) => wrap(models.named(name)) };
}

/** For a review or reply that uses one model. Make a new one for each. */
export function budgeted(model: Model, context: Context | { budget: Caps }): Model {
  return openBudget(context).wrap(model);
}

async function onLedger(context: Context, estimate: number | null, call: () => Promise<ModelReply>) {
  const { store, forge, budget, isStranger, item, purpose } = context;
  const now = context.now();
  const ledger = new Ledger(store, keyOf(forge, LEDGERS, utcDay(now)));
  const key = randomUUID();
  const author = context.author?.id ?? null;
  const entry: Entry = { ...standing(estimate), purpose, item, author };
  try {
    const cap = await ledger.reserve(key, entry, (day) => capInTheWay(budget, day, entry, isStranger));
    if (cap) return notAsked(spentForToday(budget, cap, estimate, now));
  } catch (error) {
    const message = `The model was not asked, since the budget could not be checked: ${messageOf(error)}`;
    return notAsked({ kind: "unavailable", message, transient: true });
  }
  const reply = await call();
  // The answer is paid for, so a failing store does not lose it. The reservation then stands.
  await ledger.settle(key, { ...entry, ...outcomeOf(reply, estimate) }).catch(() => {});
  return reply;
}

type Outcome = Pick<Entry, "state" | "inputTokens" | "outputTokens" | "dollars">;

function standing(estimate: number | null): Outcome {
  return { state: "reserved", inputTokens: 0, outputTokens: 0, dollars: estimate };
}

function outcomeOf(reply: ModelReply, estimate: number | null): Outcome {
  const billed = "failure" in reply ? reply.billed : undefined;
  if (billed === "nothing") return { ...standing(0), state: "unserved" };
  const { inputTokens, outputTokens, costUsd } = reply.usage;
  const isUncounted = billed === "unknown" || (costUsd === null && estimate !== null);
  return isUncounted ? standing(estimate) : { state: "settled", inputTokens, outputTokens, dollars: costUsd };
}

function notAsked(failure: ModelFailure): ModelReply {
  return { usage: NO_USAGE, failure, billed: "nothing" };
}

function blamingTheBudget(reply: ModelReply): ModelReply {
  if (!("failure" in reply) || reply.failure.kind !== "cut-off") return reply;
  const message = `${reply.failure.message} Or raise the smallest dollar cap in \`budget\`, which also limits an answer.`;
  return { ...reply, failure: { ...reply.failure, message } };
}
