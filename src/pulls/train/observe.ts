import { abilityOf } from "../../adapters/forge/port.ts";
import { isSameAccount } from "../../domain/account.ts";
import { unlessGone } from "../../engine/handler.ts";
import type { RepoContext } from "../../engine/repo-context.ts";
import { may } from "../../policy/abilities.ts";
import { hasFailed } from "../gate/ci.ts";
import { isBeingMergedInto, otherMergesToday } from "../merge.ts";
import { openPullsOf } from "../open-pulls.ts";
import { whyNoTrains } from "./availability.ts";
import type { LineFacts } from "./decide.ts";
import { nextToLand } from "./place.ts";
import type { Line } from "./record.ts";

export function hasTrains({ setup: { policy }, wiring }: RepoContext): boolean {
  return !!policy.merge.train && may(policy, "merge") && whyNoTrains(policy, wiring.forge) === undefined;
}

/** `branches` are the train branches that exist. The open pull requests must have been read already. */
export async function observeLine(repo: RepoContext, line: Line, branches: string[]): Promise<LineFacts> {
  const { wiring, setup } = repo;
  const { forge } = wiring;
  const ci = abilityOf(forge, "ci");
  // In this order, a merge that has moved the tip shows as under way or as merged.
  const tip = await abilityOf(forge, "branches").tip(line.target);
  const isMerging = await isBeingMergedInto(wiring, line.target);
  const merged = await mergedCar(repo, line);
  const checks = line.train?.built && !merged ? await ci.checks(line.train.built.commit) : [];
  const mayBeRed = checks.some(hasFailed) || line.aside.some(({ why }) => why === "target");
  const open = openPullsOf(repo).into(line.target);
  return {
    line,
    policy: setup.policy,
    identity: { self: forge.self, appId: forge.appId },
    pullSign: forge.pullSign,
    now: wiring.now(),
    isWatching: wiring.isWatching,
    hasTrains: hasTrains(repo),
    open: new Map(open.map((pull) => [pull.number, pull])),
    tip,
    mergesLeft: setup.policy.merge.maxPerDay - (await otherMergesToday(wiring, 0)),
    isMerging,
    hasBranch: branches.some((branch) => branch === line.train?.branch),
    checks,
    targetChecks: tip && mayBeRed ? await ci.checks(tip.commit) : [],
    merged,
  };
}

async function mergedCar({ wiring: { forge } }: RepoContext, line: Line): Promise<LineFacts["merged"]> {
  const next = nextToLand(line)?.car;
  const snapshot = next && (await forge.pulls.snapshot(next.number).catch(unlessGone));
  if (snapshot?.pull.state !== "merged" || snapshot.pull.head !== next?.head) return undefined;
  if (snapshot.pull.base !== line.target) return undefined;
  const branches = abilityOf(forge, "branches");
  const { commit, by } = snapshot.ending ?? {};
  const tree = commit ? await branches.treeOf(commit) : (await branches.tip(line.target))?.tree;
  // In doubt it was Reeve, so that a wrong tree stops the merging.
  return tree === undefined ? undefined : { tree, isByReeve: !by || isSameAccount(by, forge.self) };
}
