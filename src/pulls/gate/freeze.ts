import { type Condition, pass, wait } from "../../domain/condition.ts";
import { MINUTE } from "../../engine/backoff.ts";
import { may } from "../../policy/abilities.ts";
import { freezeAt, wallTimeText } from "../../policy/freeze-windows.ts";
import type { GateFacts } from "./facts.ts";

/** A merge queue merges by itself, so Reeve has to have emptied it by the time that a freeze begins. */
const QUEUE_LEAD = 5 * MINUTE;

/** No command lifts it: whoever has an urgent fix merges that by hand. */
export function notFrozen({ policy, snapshot, now }: GateFacts): Condition {
  const windows = policy.merge.freeze;
  const current = freezeAt(windows, now);
  const freeze =
    current ??
    (snapshot.queue.isEnabled ? freezeAt(windows, new Date(now.getTime() + QUEUE_LEAD)) : undefined);
  if (!freeze) return pass("freeze", "No freeze is in force.");
  const { until, timeZone } = freeze;
  const end = until ? `until ${wallTimeText(until, timeZone)}` : "with no end in sight";
  const goesOn = until && may(policy, "merge") ? "Reeve goes on then. " : "";
  return wait("freeze", `Merges are frozen ${end}.`, {
    move: "reeve",
    order: "last",
    until: until?.toISOString(),
    cure: `${goesOn}A maintainer can merge an urgent fix by hand.`,
  });
}
