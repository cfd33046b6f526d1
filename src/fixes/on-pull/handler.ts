import type { ItemHandler } from "../../engine/handler.ts";
import { type Item, Visit } from "../../engine/loop.ts";
import type { RepoContext } from "../../engine/repo-context.ts";
import { openFixOrder } from "../../pulls/commands/fix.ts";
import { openPullsOf } from "../../pulls/open-pulls.ts";
import { pullRecord } from "../../pulls/record.ts";
import { type JobPlan, planned } from "../item.ts";
import { type FixRecord, pullFixRecord } from "../record.ts";
import { decide } from "./decide.ts";
import { observe, orderIdOf } from "./observe.ts";

/** `isReleased`: this look has lifted the order's hold on the merge. */
export type PullFixPlan = JobPlan & { isReleased?: boolean };

/** No sweep lists its items. An open order holds its pull request, and each look at that one asks for a look here. */
export const pullFixHandler: ItemHandler<PullFixPlan> = {
  concurrency: 1,
  hasEnded: ({ state }) => state === "none" || state === "ended",
  candidates: async () => [],
  async candidate(repo, number) {
    if (repo.setup.fault) return undefined;
    return { number, title: openPullsOf(repo).get(number)?.title ?? "", fingerprint: "" };
  },
  async settle(repo, number) {
    const settled = await new Visit(repo, pullFixItem(repo, number)).settle();
    const isReleased = await release(repo, number, settled.plan.record);
    return { ...settled, plan: { ...settled.plan, isReleased } };
  },
};

/** Decides as the loop would, and applies nothing. Undefined if no fix was ever asked for. */
export async function explainPullFix(repo: RepoContext, number: number): Promise<JobPlan | undefined> {
  const item = pullFixItem(repo, number);
  const { value, version } = await item.document.load();
  return version === undefined ? undefined : (await item.plan(number, value)).plan;
}

function pullFixItem(repo: RepoContext, number: number): Item<FixRecord, number, PullFixPlan> {
  return {
    document: pullFixRecord(repo.wiring, number),
    snapshot: async () => number,
    async plan(_, record) {
      const facts = await observe(repo, number, record);
      const { plan, tasks } = planned(repo, number, record, decide(facts));
      return { plan: { ...plan, pull: facts.pull }, tasks };
    },
  };
}

async function release({ wiring }: RepoContext, number: number, { job, notice, taken }: FixRecord) {
  if (job || notice || wiring.dryRun) return false;
  let isReleased = false;
  await pullRecord(wiring, number).amend((record) => {
    const order = openFixOrder(record);
    isReleased = order !== undefined && taken.includes(orderIdOf(order));
    return isReleased ? { ...record, fixEnded: order?.id } : record;
  });
  return isReleased;
}
