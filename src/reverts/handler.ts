import { type PullRequest, slugOf } from "../domain/pull.ts";
import type { Candidate, ItemHandler } from "../engine/handler.ts";
import type { ItemRef } from "../engine/item-kinds.ts";
import { type Item, type Task, Visit } from "../engine/loop.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { NewestComments } from "../lessons/pending.ts";
import { unansweredReverts } from "../pulls/commands/revert.ts";
import { openPullsOf } from "../pulls/open-pulls.ts";
import { type WatchedMerge, watchedMerges } from "../pulls/watched-merges.ts";
import { groupBy } from "../text/group-by.ts";
import { decide, type Plan } from "./decide.ts";
import { forgetChecks, observe, ordersAmong, type Seen } from "./observe.ts";
import { type RevertRecord, revertRecord } from "./record.ts";
import { taskOf } from "./tasks.ts";

export type RevertPlan = Plan & {
  revert: PullRequest | undefined;
  /** Why a revert that was due has not been opened, for as long as the merge is recent or the command is. */
  stalled: string | undefined;
};

function whyStalled({ tries }: RevertRecord, { revert, orders, snapshot }: Seen, merges: WatchedMerge[]) {
  const last = tries.at(-1);
  const isRecent = merges.some(({ number }) => number === snapshot.pull.number) || orders.length > 0;
  if (!last || revert || !isRecent) return undefined;
  if (last.tried.result === "conflict") return "Its revert conflicts with later changes, so none was opened.";
  return last.tried.result === "refused" ? `The forge refused its revert. ${last.tried.refusal}` : undefined;
}

const candidateOf = (number: number, fingerprint = ""): Candidate => ({
  number,
  title: "After the merge",
  fingerprint,
});

/** An item is a pull request that has ended. Finding them costs no request: it takes the store, and comments that were read anyway. */
export const revertHandler: ItemHandler<RevertPlan> = {
  concurrency: 1,
  hasEnded: ({ state }) => state === "ended",
  async candidates(repo) {
    if (repo.setup.fault) return [];
    const found = new Map<number, Candidate>();
    for (const { number, isOver } of await watchedMerges(repo.wiring))
      if (!isOver) found.set(number, candidateOf(number));
    const { forge, now } = repo.wiring;
    for (const [number, comments] of groupBy(
      repo.cache(NewestComments).on("pull"),
      ({ item }) => item.number,
    )) {
      if (openPullsOf(repo).get(number)) continue;
      const given = unansweredReverts(comments, forge, now());
      const [order] = await ordersAmong(repo, number, given, new Date(0).toISOString());
      if (order) found.set(number, candidateOf(number, order.id));
    }
    return [...found.values()];
  },
  candidate: async (repo, number) => (repo.setup.fault ? undefined : candidateOf(number)),
  settle: (repo, number) => new Visit(repo, revertItem(repo, number)).settle(),
  // An Action's own token starts no run for what it opens.
  followUps: (_repo, { plan, sent }) =>
    plan.revert && sent.has("open-revert") ? [{ kind: "pull", number: plan.revert.number }] : [],
};

/** A result on the tip may be the first since several merges, and the last of them speaks for all. */
export async function watchedAt(repo: RepoContext, commit: string): Promise<ItemRef[]> {
  const live = (await watchedMerges(repo.wiring)).filter(({ isOver }) => !isOver);
  const own = live.filter((merge) => merge.commit === commit);
  const woken = own.length === 0 && commit === repo.setup.commit ? live.slice(-1) : own;
  if (woken.length > 0) await forgetChecks(repo);
  return woken.map(({ number }) => ({ kind: "revert", number }));
}

function revertItem(repo: RepoContext, number: number): Item<RevertRecord, Seen, RevertPlan> {
  const { forge, now, dryRun } = repo.wiring;
  const document = revertRecord(repo.wiring, number);
  return {
    document,
    snapshot: async () => observe(repo, number, (await document.load()).value.landing),
    async plan(seen, record) {
      const merges = await watchedMerges(repo.wiring);
      const plan = decide({
        ...seen,
        record,
        merges,
        policy: repo.setup.policy,
        identity: forge,
        slug: slugOf(forge.repository),
        canRevert: forge.reverts !== undefined,
        startsCi: forge.startsCi,
        isDryRun: dryRun,
        now: now(),
      });
      const { landing } = seen;
      const noting: Task<RevertRecord> = {
        kind: "step",
        isSlow: false,
        run: async () => ({ update: (latest) => ({ ...latest, landing }), notes: [] }),
      };
      const isNews = landing !== undefined && record.landing === undefined;
      // The last look may find the policy broken, and what stands in for it is nobody's choice.
      const tasks = repo.setup.fault ? [] : plan.effects.map((effect) => taskOf(effect, repo, number));
      return {
        plan: { ...plan, revert: seen.revert, stalled: whyStalled(record, seen, merges) },
        tasks: isNews ? [noting, ...tasks] : tasks,
      };
    },
  };
}
