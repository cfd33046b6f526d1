import { abilityOf } from "../adapters/forge/port.ts";
import type { Model } from "../adapters/model/port.ts";
import { UsageError } from "../domain/errors.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import type { Attempt } from "./agent/task.ts";
import { asItStood, baseOf } from "./orders.ts";
import { fixRecord, type Order } from "./record.ts";
import { runAgent, withinBudget } from "./run-agent.ts";
import { watchIssue } from "./watchlist.ts";

/** Orders a fix as the operator. */
export async function requestFix(repo: RepoContext, issue: number, hint: string | undefined): Promise<void> {
  const { wiring } = repo;
  const document = fixRecord(wiring, issue);
  // A number that is no issue should leave nothing behind.
  const snapshot = await abilityOf(wiring.forge, "issues").snapshot(issue);
  await repo.refuseIfPaused();
  const order = orderOf(repo, hint, (await document.load()).value.taken.length);
  await document.amend((record) => ({ ...record, asked: order }));
  await watchIssue(wiring, snapshot.issue);
}

/** Has a patch written and checked, and keeps nothing but what it cost. */
export async function rehearseFix(
  repo: RepoContext,
  number: number,
  hint: string | undefined,
  model: Model,
): Promise<Attempt> {
  const order = orderOf(repo, hint, 0);
  const issue = await asItStood(repo, await abilityOf(repo.wiring.forge, "issues").snapshot(number), order);
  const base = await baseOf(repo);
  if (!base) {
    throw new UsageError({
      place: "fix.base",
      problem: "there is no such branch",
      cure: "Name one that exists.",
    });
  }
  const work = { order, issue, base, dollars: 0 };
  return runAgent(repo, work, {
    model: withinBudget(repo, work, model),
    sandbox: repo.wiring.sandbox,
  });
}

function orderOf({ wiring }: RepoContext, hint: string | undefined, earlier: number): Order {
  const now = wiring.now();
  return {
    id: `asked-${now.getTime()}-${earlier}`,
    via: "command-line",
    by: wiring.forge.self,
    at: now.toISOString(),
    hint,
  };
}
