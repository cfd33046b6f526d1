import type { Model } from "../adapters/model/port.ts";
import { UsageError } from "../domain/errors.ts";
import type { Steward } from "../engine/repo-context.ts";
import { putOnAgenda } from "./agenda.ts";
import type { Attempt } from "./agent/attempt.ts";
import { asItStood, baseOf } from "./orders.ts";
import { fixRecord, type Order } from "./record.ts";
import { runAgent, withinBudget } from "./workshop.ts";

/** Orders a fix as the operator. */
export async function requestFix(steward: Steward, issue: number, hint: string | undefined): Promise<void> {
  const { wiring } = steward;
  const document = fixRecord(wiring, issue);
  // A number that is no issue should leave nothing behind.
  const snapshot = await wiring.forge.issues.snapshot(issue);
  await steward.refuseIfPaused();
  const order = orderOf(steward, hint, (await document.load()).value.taken.length);
  await document.amend((record) => ({ ...record, asked: order }));
  await putOnAgenda(wiring, snapshot.issue);
}

/** Has a patch written and checked, and keeps nothing but what it cost. */
export async function rehearseFix(
  steward: Steward,
  number: number,
  hint: string | undefined,
  model: Model,
): Promise<Attempt> {
  const order = orderOf(steward, hint, 0);
  const issue = await asItStood(steward, await steward.wiring.forge.issues.snapshot(number), order);
  const base = await baseOf(steward);
  if (!base) {
    throw new UsageError({
      place: "fix.base",
      problem: "there is no such branch",
      cure: "Name one that exists.",
    });
  }
  const work = { order, issue, base, dollars: 0 };
  return runAgent(steward, work, {
    model: withinBudget(steward, work, model),
    sandbox: steward.wiring.sandbox,
  });
}

function orderOf({ wiring }: Steward, hint: string | undefined, earlier: number): Order {
  const now = wiring.now();
  return {
    id: `asked-${now.getTime()}-${earlier}`,
    via: "command-line",
    by: wiring.forge.self,
    at: now.toISOString(),
    hint,
  };
}
