import { z } from "zod";
import type { Model } from "../../adapters/model/port.ts";
import { StaleWrite, type Store } from "../../adapters/store/port.ts";
import type { ModelFailure } from "../../domain/review.ts";
import { digest } from "../../text/digest.ts";
import { count } from "../../text/words.ts";
import { MAX_READ_LENGTH, type Statement } from "../statements.ts";
import { type ReaderOptions, readStatements } from "./read.ts";
import { ModelReading, type ModelReadings } from "./readings.ts";

const MAX_CALLS = 20;

export const StoredReading = z.looseObject({ format: z.literal(1), ...ModelReading.shape });

type Options = Omit<ReaderOptions, "maxCalls" | "model"> & { store: Pick<Store, "get" | "put"> };

/** The gate's reader, for a report: it keeps each reading in the store, and makes a bounded number of calls in a run. */
export class StoredReadings {
  readonly #options: Options;
  #callsLeft = MAX_CALLS;
  #failure: ModelFailure | undefined;

  constructor(options: Options) {
    this.#options = options;
  }

  /** `pull` tells apart the comments of saved files, whose ids may be made up. `why` explains what is left unread. */
  async of(
    statements: Statement[],
    pull: string,
    model: Model,
    onAsking?: () => void,
  ): Promise<{ readings: ModelReadings; why: string }> {
    const { store, context = "" } = this.#options;
    const roles = new Map(statements.map(({ key, role }) => [key, role]));
    const storeKey = (key: string) => `readings/${digest([pull, key, roles.get(key), context])}`;
    const known: Record<string, ModelReading> = {};
    for (const { key } of statements.filter(({ hasProse }) => hasProse)) {
      const stored = StoredReading.safeParse((await store.get(storeKey(key)))?.value).data;
      if (stored) known[key] = stored;
    }
    // After an outage, the next pull request would only wait for the same one. A cap may be this one's alone.
    const maxCalls = this.#failure && this.#failure.kind !== "budget" ? 0 : this.#callsLeft;
    if (maxCalls > 0 && statements.some(({ key, hasProse }) => hasProse && !known[key])) onAsking?.();
    const { readings, usage, failure } = await readStatements(statements, known, {
      ...this.#options,
      model,
      maxCalls,
    });
    this.#callsLeft -= usage.calls;
    this.#failure = failure ?? this.#failure;
    for (const [key, reading] of Object.entries(readings)) {
      await store.put(storeKey(key), { format: 1, ...reading }, undefined).catch((error: unknown) => {
        if (!(error instanceof StaleWrite)) throw error;
      });
    }
    const limits = `A run makes at most ${MAX_CALLS} calls, on texts of up to ${count(MAX_READ_LENGTH, "character")}.`;
    return { readings: { ...known, ...readings }, why: this.#failure?.message ?? limits };
  }
}
