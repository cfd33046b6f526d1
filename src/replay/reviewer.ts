import type { Model, ModelReply, ModelRequest, Models } from "../adapters/model/port.ts";
import { priceForCaps } from "../adapters/model/prices.ts";
import { budgetedPanel } from "../budget/budgeted.ts";
import { type Caps, withPriceNote } from "../budget/caps.ts";
import { addUsage, type ModelFailure, type ModelReview, NO_USAGE, type Usage } from "../domain/review.ts";
import { MOST_LOOKUPS } from "../review/model/lookups.ts";

/** Whoever makes the reviews that the store does not hold. */
export interface Reviewer {
  /** The models for one more review. Undefined: no more are made. */
  next(): Models | undefined;
  /** Takes note of a review, and gives it as it counts. One with a failure is not kept. */
  counted(review: ModelReview): ModelReview;
}

/** `dollars` is null where a price is not known. */
export type Estimate = {
  reviews: number;
  calls: number;
  inputTokens: number;
  dollars: { low: number; high: number } | null;
};

const BYTES_PER_TOKEN = 4;
const ANSWER_TOKENS = 1_000;
const FAILURES_IN_A_ROW = 3;

/** A replay is on no day's budget, so only the cap on one review holds. */
export function oneReviewOnly(dollarsPerReview: number): Caps {
  const none = Number.POSITIVE_INFINITY;
  return {
    callsPerDay: none,
    callsPerAuthorPerDay: none,
    callsPerStrangerPerDay: none,
    dollarsPerDay: none,
    dollarsPerAuthorPerDay: none,
    dollarsPerReview,
  };
}

function asking(models: Models, ask: (model: Model, request: ModelRequest) => Promise<ModelReply>): Models {
  const wrap = (model: Model): Model => ({ ...model, ask: (request) => ask(model, request) });
  return { main: wrap(models.main), named: (name) => wrap(models.named(name)) };
}

/** Measures the very requests that would be sent, and sends none. */
export class Estimator implements Reviewer {
  readonly estimate: Estimate = { reviews: 0, calls: 0, inputTokens: 0, dollars: { low: 0, high: 0 } };
  readonly #models: Models | undefined;

  constructor(models: Models | undefined) {
    this.#models = models && asking(models, async (model, request) => this.#measure(model, request));
  }

  next(): Models | undefined {
    return this.#models;
  }

  counted(review: ModelReview): ModelReview {
    this.estimate.reviews++;
    return review;
  }

  #measure({ price }: Model, { system, turns, answer, tools }: ModelRequest): ModelReply {
    const { estimate } = this;
    const bytes = Buffer.byteLength(JSON.stringify([system, turns, answer, tools?.box.specs]));
    const tokens = Math.ceil(bytes / BYTES_PER_TOKEN);
    estimate.calls++;
    estimate.inputTokens += tokens;
    if (price && !price.assumed && estimate.dollars) {
      const dollars = (tokens * price.input + ANSWER_TOKENS * price.output) / 1_000_000;
      estimate.dollars.low += dollars;
      estimate.dollars.high += dollars * (1 + MOST_LOOKUPS.steps);
    } else estimate.dollars = null;
    // After a refusal the review goes on to its next part, and is not kept.
    const failure = { kind: "refused", message: "It was only measured.", transient: false } as const;
    return { usage: NO_USAGE, failure, billed: "nothing" };
  }
}

/** Asks the real models, until the cap is reached or they keep failing. */
export class CappedReviewer implements Reviewer {
  spent: Usage = NO_USAGE;
  /** Why no more reviews are made. */
  halt: string | undefined;
  readonly #models: Models;
  #failures = 0;
  #refusal: ModelFailure | undefined;

  constructor(models: Models, maxDollars: number) {
    // The whole run is budgeted as if it were one review.
    const capped = budgetedPanel(models, { budget: oneReviewOnly(maxDollars) });
    this.#models = asking(capped, async (model, request) => {
      const reply = await model.ask(request);
      this.spent = addUsage(this.spent, reply.usage);
      if (!("failure" in reply) || reply.failure.kind !== "budget" || reply.usage.calls > 0) return reply;
      const spent = `Too little of --max-dollars ${maxDollars} is left for the next model call.`;
      return this.#refuse(withPriceNote(spent, priceForCaps(model)));
    });
  }

  next(): Models | undefined {
    return this.halt ? undefined : this.#models;
  }

  counted(review: ModelReview): ModelReview {
    // If the cap refused the refuting call, the review may hold blockers that would have been dropped.
    if (this.#refusal) return { ...review, opinion: null, failure: this.#refusal };
    const { failure } = review;
    const isOfTheService = failure && (failure.transient || failure.kind === "rejected");
    this.#failures = isOfTheService ? this.#failures + 1 : 0;
    if (this.#failures === FAILURES_IN_A_ROW)
      this.halt = `The model failed on ${FAILURES_IN_A_ROW} reviews in a row: ${failure?.message}`;
    return review;
  }

  #refuse(message: string): ModelReply {
    this.halt = message;
    this.#refusal = { kind: "budget", message, transient: false };
    return { usage: NO_USAGE, failure: this.#refusal, billed: "nothing" };
  }
}
