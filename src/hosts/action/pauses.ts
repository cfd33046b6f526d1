import type { Look } from "../../app/handlers.ts";
import { unmet } from "../../domain/condition.ts";
import type { RepoContext } from "../../engine/repo-context.ts";
import { may } from "../../policy/abilities.ts";

/** GitHub takes a moment to work some things out after a push or a check, and no event says when it has. */
const PAUSES_MS = [5_000, 15_000];

/** When to look again at a pull request that would merge, and waits only for GitHub. */
export function pausesAfter(look: Look, { setup, wiring }: RepoContext, isSweep: boolean): number[] {
  if (look.kind !== "pull" || look.result !== "settled") return [];
  const holds = unmet(look.plan.gate);
  const wouldMerge = may(setup.policy, "merge") && !wiring.dryRun;
  if (!wouldMerge || !holds.every(({ lags }) => lags)) return [];
  // GitHub starts to look for conflicts only when asked, and again after each merge. Protection may wait for days.
  return holds.some(({ lags }) => !isSweep || lags === "briefly") ? PAUSES_MS : [];
}
