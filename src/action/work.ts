import type { Host } from "../cli/host.ts";
import { unmet } from "../domain/condition.ts";
import { may } from "../policy/abilities.ts";
import { issueLane } from "../reconcile/issue/lane.ts";
import { type ItemRef, type Look, lookAt, pullsAt } from "../reconcile/look.ts";
import { pass } from "../reconcile/pass.ts";
import { pullLane } from "../reconcile/pull/lane.ts";
import { Schedule } from "../reconcile/schedule.ts";
import type { Steward } from "../reconcile/steward.ts";
import type { Work } from "./event.ts";

/** GitHub takes a moment to work these out after a push or a check, and no event says when it has. */
const SLOW_RULES = ["conflicts", "protection"];
const PAUSES_MS = [5_000, 15_000];

export type Shift = { host: Host; steward: Steward; stop: AbortSignal; report(look: Look): Promise<void> };

export async function carryOut(work: Exclude<Work, { kind: "unsafe" }>, shift: Shift): Promise<void> {
  switch (work.kind) {
    case "item":
      return attend(work.item, shift);
    case "commit":
      for (const number of await pullsAt(shift.steward, work.commit))
        await attend({ kind: "pull", number }, shift);
      return;
    case "everything":
      return sweep(shift);
  }
}

async function attend(item: ItemRef, { host, steward, stop, report }: Shift): Promise<void> {
  for (const pause of [...PAUSES_MS, undefined]) {
    const look = stop.aborted ? undefined : await lookAt(steward, item);
    if (!look) return;
    await report(look);
    if (pause === undefined || !waitsOnlyForGitHub(look, steward)) return;
    await host.sleep(pause, stop);
  }
}

function waitsOnlyForGitHub(look: Look, { setup, wiring }: Steward): boolean {
  if (look.kind !== "pull" || look.result !== "settled") return false;
  const { gate } = look.plan;
  const wouldMerge = may(setup.policy, "merge") && !wiring.dryRun;
  return wouldMerge && gate.state === "wait" && unmet(gate).every(({ rule }) => SLOW_RULES.includes(rule));
}

async function sweep({ steward, stop, report }: Shift): Promise<void> {
  const setting = () => ({ steward, stop, schedule: new Schedule() });
  await pass(pullLane, { ...setting(), report: (one) => report({ kind: "pull", ...one }) });
  await pass(issueLane, { ...setting(), report: (one) => report({ kind: "issue", ...one }) });
}
