import { isRateLimit, UsageError } from "../domain/errors.ts";
import type { ItemRef } from "./item-kinds.ts";
import { Busy } from "./lease.ts";
import type { Settled } from "./loop.ts";
import type { RepoContext } from "./repo-context.ts";

export type Candidate = {
  number: number;
  title: string;
  /** Changes when the listing shows anything that could change a decision. */
  fingerprint: string;
  isLeftAlone?(): Promise<boolean>;
};

/** What the scheduler needs of one kind of item: which to look at, and how. */
export type ItemHandler<Plan> = {
  /** How many `reeve run` and the Action start together. */
  concurrency: number;
  candidates(repo: RepoContext): Promise<Candidate[]>;
  /** One item, if it is among the candidates, found without any work on the others. It may `wake` one of another kind. */
  candidate(
    repo: RepoContext,
    number: number,
    wake?: (item: ItemRef) => Promise<void>,
  ): Promise<Candidate | undefined>;
  settle(repo: RepoContext, number: number): Promise<Settled<Plan>>;
  /** True if it needs no further look until it changes. */
  hasEnded?(plan: Plan): boolean;
  /** The items that a look has given work to, and of which no event may tell. */
  followUps?(repo: RepoContext, settled: Settled<Plan>, number: number): ItemRef[];
};

export type Report<Plan> = Pick<Candidate, "number" | "title"> &
  (
    | ({ result: "settled" } & Settled<Plan>)
    | { result: "left-alone" }
    | { result: "busy"; error: Busy }
    | { result: "failed"; error: unknown }
  );

/** Takes one item through the loop. It rejects only for what holds for every item: a rate limit, or a pause. */
export async function lookAt<Plan>(
  handler: ItemHandler<Plan>,
  repo: RepoContext,
  { number, title, isLeftAlone }: Candidate,
): Promise<Report<Plan>> {
  try {
    if (await isLeftAlone?.()) return { number, title, result: "left-alone" };
    // Asked here too, so that a pause also stops the model being paid for what cannot be said.
    if (!repo.wiring.dryRun) await repo.refuseIfPaused();
    return { number, title, result: "settled", ...(await handler.settle(repo, number)) };
  } catch (error) {
    if (isRateLimit(error)) throw error;
    if (error instanceof Busy) return { number, title, result: "busy", error };
    return { number, title, result: "failed", error };
  }
}

/** For a snapshot of an item that may have been deleted. */
export function unlessGone(error: unknown): undefined {
  if (!(error instanceof UsageError)) throw error;
}
