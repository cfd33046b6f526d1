import type { Store } from "../adapters/store/port.ts";
import type { Change } from "../domain/change.ts";
import { messageOf } from "../domain/errors.ts";
import { Document, keyOf } from "../engine/documents.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { scratchStore } from "../engine/scratch-store.ts";
import type { PullFacts } from "../pulls/facts.ts";
import { takeStep } from "../pulls/item.ts";
import { EMPTY_RECORD, PULLS, PullRecord } from "../pulls/record.ts";
import { reviewStateOf } from "../pulls/review-state.ts";
import { covers, withReview } from "../pulls/reviews.ts";
import { digest } from "../text/digest.ts";
import { changeAsItStood, forgeAsItStood, forTheReviewer, type WordedPull } from "./as-it-stood.ts";
import { isLocalFault } from "./past.ts";
import type { Reviewer } from "./reviewer.ts";

/** The rules, the rules again if the review finds another patch, and the review. */
const MAX_STEPS = 4;

/** Takes the loop's own steps on ended pull requests, and keeps their results apart from the loop's records. */
export class PastReviews {
  readonly #store: Store;
  /** Those that were read for an estimate, and wait for their review. */
  readonly #changes = new Map<number, Change>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** The facts once no step is due. */
  async settle(past: WordedPull, given: PullFacts, wiring: Wiring, reviewer: Reviewer): Promise<PullFacts> {
    const { number } = given.pull;
    const cache = this.#cache(wiring, given);
    const kept = (await cache.load()).value;
    // In the loop an objection outlasts a change of model or policy. Here the new one gets its own review.
    const recordOf = (inspection: PullRecord["inspection"]): PullRecord => ({
      ...EMPTY_RECORD,
      inspection,
      reviews: kept.reviews.filter((entry) => inspection && covers(entry, inspection, given.setup)),
    });
    const tools = {
      ...wiring,
      // Through a shared store, one pull request would inherit another's objection, but only in the run that paid for it.
      store: scratchStore(),
      forge: forgeAsItStood(wiring.forge, past),
      change: () => this.#change(past, wiring),
    };

    let facts = { ...given, record: recordOf(kept.inspection) };
    for (let steps = 0; steps < MAX_STEPS; steps++) {
      const { due, inspection, reason } = reviewStateOf(facts, facts);
      if (!due) break;
      const models = due === "review" ? reviewer.next() : undefined;
      if (due === "review" && !models) return { ...facts, model: undefined };
      const step =
        inspection && models ? ({ kind: "review", inspection } as const) : ({ kind: "inspect" } as const);
      const blind = { ...facts, snapshot: forTheReviewer(facts.snapshot) };
      const result = await takeStep({ ...step, reason }, blind, { ...tools, models }).catch(keepLocalFault);
      if (result instanceof Error) return { ...facts, unreadable: await wiring.mask(messageOf(result)) };

      const record = result.update(facts.record);
      const entry =
        models && record.reviews.length > facts.record.reviews.length ? record.reviews.at(-1) : undefined;
      const made = entry && { ...entry, review: reviewer.counted(entry.review) };
      await cache.amend((latest) => ({
        ...latest,
        inspection: record.inspection,
        reviews: made && !made.review.failure ? withReview(latest.reviews, made) : latest.reviews,
      }));
      facts = { ...facts, record: made ? { ...record, reviews: [made] } : recordOf(record.inspection) };
    }
    if (!facts.record.reviews.some(({ review }) => review.failure)) this.#changes.delete(number);
    return facts;
  }

  /** A record of the loop's own shape. It holds only a few reviews, so each model and policy has its own. */
  #cache({ forge, models }: Wiring, { pull, setup }: PullFacts) {
    const settingsHash = digest([models?.main.name ?? "", setup.reviewId]).slice(0, 16);
    const key = keyOf(forge, "replay", settingsHash, PULLS, pull.number);
    return new Document(this.#store, key, { schema: PullRecord, empty: EMPTY_RECORD });
  }

  async #change(past: WordedPull, { forge }: Wiring): Promise<Change> {
    const { number } = past.snapshot.pull;
    const change = this.#changes.get(number) ?? (await changeAsItStood(forge, past));
    this.#changes.set(number, change);
    return change;
  }
}

function keepLocalFault(error: unknown): Error {
  if (error instanceof Error && isLocalFault(error)) return error;
  throw error;
}
