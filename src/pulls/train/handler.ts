import type { Candidate, ItemHandler } from "../../engine/handler.ts";
import type { ItemRef } from "../../engine/item-kinds.ts";
import { Visit } from "../../engine/loop.ts";
import type { RepoContext } from "../../engine/repo-context.ts";
import { digest } from "../../text/digest.ts";
import { TrainItem, type TrainPlan } from "./item.ts";
import { hasTrains } from "./observe.ts";
import { trainsRecord } from "./record.ts";

/** A repository's trains are one item. */
export const TRAINS: ItemRef = { kind: "train", number: 1 };

/** Where the policy asks for no train, the store is asked only once whether one is left to clear away. */
class Leftovers {
  mayExist = true;
  async refresh(): Promise<void> {}
}

async function candidate(repo: RepoContext): Promise<Candidate | undefined> {
  const { wiring, setup } = repo;
  const leftovers = repo.cache(Leftovers);
  if (wiring.dryRun || !wiring.forge.branches || !(hasTrains(repo) || leftovers.mayExist)) return undefined;
  const { lines } = (await trainsRecord(wiring).load()).value;
  leftovers.mayExist = hasTrains(repo) || lines.some(({ train, tickets }) => train || tickets.length > 0);
  if (!leftovers.mayExist) return undefined;
  return { number: TRAINS.number, title: "Merge train", fingerprint: digest([lines, setup.commit]) };
}

export const trainHandler: ItemHandler<TrainPlan> = {
  concurrency: 1,
  candidate,
  candidates: async (repo) => [await candidate(repo)].filter((one) => one !== undefined),
  settle: (repo) => new Visit(repo, new TrainItem(repo)).settle(),
  followUps: (_repo, { plan }) => plan.wake.map((number) => ({ kind: "pull", number })),
};

/** The trains, if CI is testing one of them at that commit. */
export async function trainsAt(repo: RepoContext, commit: string): Promise<ItemRef[]> {
  if (!hasTrains(repo)) return [];
  const { lines } = (await trainsRecord(repo.wiring).load()).value;
  return lines.some(({ train }) => train?.built?.commit === commit) ? [TRAINS] : [];
}
