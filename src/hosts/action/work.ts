import type { Job } from "../../adapters/queue/port.ts";
import { followUps } from "../../app/follow-ups.ts";
import type { Host } from "../../app/host.ts";
import { type ItemRef, type Look, lookAt, pullsAt } from "../../app/look.ts";
import { type Unmet, unmet } from "../../domain/condition.ts";
import { pass, type Report } from "../../engine/pass.ts";
import type { RepoContext } from "../../engine/repo-context.ts";
import { Schedule } from "../../engine/schedule.ts";
import { LONGEST_WAIT, pausesWithin } from "../../engine/waiting.ts";
import { fixLane } from "../../fixes/lane.ts";
import { issueLane } from "../../issues/lane.ts";
import { may } from "../../policy/abilities.ts";
import type { PullPlan } from "../../pulls/item.ts";
import { pullLane } from "../../pulls/lane.ts";

const PAUSES_MS = [5_000, 15_000];

export type Shift = { host: Host; repo: RepoContext; stop: AbortSignal; report(look: Look): Promise<void> };

export async function carryOut(work: Job["subject"], shift: Shift): Promise<void> {
  switch (work.kind) {
    case "commit":
      return attend((await pullsAt(shift.repo, work.commit, work.queued)).map(pullRef), shift);
    case "sweep":
      return sweep(shift);
    default:
      return attend([work], shift);
  }
}

const pullRef = (number: number): ItemRef => ({ kind: "pull", number });

/** Looks at each item after each pause, for as long as it waits only for GitHub. */
async function attend(items: ItemRef[], shift: Shift, pauses = [0, ...PAUSES_MS]): Promise<void> {
  const { host, repo, stop, report } = shift;
  let waiting = items;
  for (const pause of pauses) {
    if (pause > 0 && waiting.length > 0) await host.sleep(pause, stop);
    const still: ItemRef[] = [];
    for (const item of waiting) {
      const look = stop.aborted ? undefined : await lookOnceFree(item, shift);
      if (!look) continue;
      await report(look);
      if (laggingHolds(look, repo).length > 0) still.push(item);
      await attend(followUps(repo, look), shift);
    }
    waiting = still;
  }
}

/** The run that holds the item may have taken its last look before this run's event. */
async function lookOnceFree(item: ItemRef, { host, repo, stop }: Shift): Promise<Look | undefined> {
  let look = await lookAt(repo, item);
  for (const pause of pausesWithin(LONGEST_WAIT)) {
    if (look?.result !== "busy" || stop.aborted) break;
    await host.sleep(pause, stop);
    look = await lookAt(repo, item);
  }
  return look;
}

/** What the forge has yet to work out, if nothing else keeps it from merging. */
function laggingHolds(look: Look, { setup, wiring }: RepoContext): Unmet[] {
  if (look.kind !== "pull" || look.result !== "settled") return [];
  const holds = unmet(look.plan.gate);
  const wouldMerge = may(setup.policy, "merge") && !wiring.dryRun;
  return wouldMerge && holds.every(({ lags }) => lags) ? holds : [];
}

async function sweep(shift: Shift): Promise<void> {
  const { host, repo, stop, report } = shift;
  const sleep = (ms: number) => host.sleep(ms, stop);
  const setting = () => ({ repo, stop, sleep, schedule: new Schedule() });
  // GitHub starts to look for conflicts only when asked, and again after each merge. Protection may wait for days.
  const unsettled = new Set<number>();
  const reportPull = (one: Report<PullPlan>) => {
    const look: Look = { kind: "pull", ...one };
    if (laggingHolds(look, repo).some(({ lags }) => lags === "briefly")) unsettled.add(one.number);
    return report(look);
  };
  await pass(pullLane, { ...setting(), report: reportPull });
  await pass(issueLane, { ...setting(), report: (one) => report({ kind: "issue", ...one }) });
  const fixes = await fixLane.candidates(repo);
  await attend(
    fixes.map(({ number }) => ({ kind: "fix", number })),
    shift,
  );
  await attend([...unsettled].map(pullRef), shift, PAUSES_MS);
}
