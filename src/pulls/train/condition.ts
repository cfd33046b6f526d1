import { BY_APPROVAL, block, type Condition, pass, unmet, wait } from "../../domain/condition.ts";
import { comesFrom, type PullRequest, type Repository } from "../../domain/pull.ts";
import { accepted } from "../commands/command.ts";
import type { PullFacts } from "../facts.ts";
import { hasPassed } from "../gate/ci.ts";
import type { GateFacts } from "../gate/facts.ts";
import { mayTry } from "../refusals.ts";
import type { TrainFacts } from "./facts.ts";
import { asideOf, placeOf, whyAside } from "./place.ts";
import { type Line, type Passenger, passengerOf } from "./record.ts";
import { isCalled } from "./result.ts";

/**
 * Anyone can open a pull request from Dependabot's branch. On Gitea, anyone who can read can push one with no
 * branch at all (AGit), and it then shows as coming from `refs/pull/N/head` of the repository itself.
 */
const UNTRUSTED_HEAD = /^(dependabot[/_-]|refs\/)/;

/** A forge keeps secrets from a fork's CI, and GitHub from Dependabot's. On a train's branch it would not. */
export const needsApproval = (pull: PullRequest, repository: Repository) =>
  !comesFrom(pull, repository) ||
  UNTRUSTED_HEAD.test(pull.headBranch) ||
  pull.author?.login === "dependabot[bot]";

/** Whether a train, and no update of its branch, tests it with the target. */
export const goesByTrain = ({ train }: Pick<PullFacts, "train">) => !!train && train.whyAlone === undefined;

function passengerIn({ pull: { number, head }, record }: PullFacts): Passenger {
  const retry = accepted(record, "retry").findLast(({ subject }) => subject.head === head)?.id;
  return passengerOf({ number, head, retry });
}

/** The last condition of the gate. `rest` is all the others. */
export function onTrain(facts: GateFacts, train: TrainFacts, rest: Condition): Condition {
  const { line, whyAlone, targetTree, mayRunWithSecrets } = train;
  if (line.halt) {
    const why = `The merge of pull request ${line.halt.number} did not give the tree that was tested, so nothing merges into ${line.target}.`;
    const cure = "Check what that merge changed, and then comment `/reeve acknowledge` here.";
    return block("train", why, {
      move: "maintainer",
      task: "fault",
      priority: "P3",
      command: "/reeve acknowledge",
      cure,
    });
  }
  if (whyAlone !== undefined) return withoutTrain(facts, line, whyAlone);
  if (rest.state !== "pass") return pass("train", "It waits for a train only once nothing else holds it.");
  if (!mayRunWithSecrets && (facts.approvedAt === undefined || facts.isApprovalCarried)) {
    const why = "On a train's branch its code would run with the repository's secrets.";
    return wait("train", why, { ...BY_APPROVAL, cure: "A maintainer can approve this commit in a review." });
  }
  return placeOf(line, passengerIn(facts), targetTree);
}

/** Going one at a time lifts neither a failure on a train, nor a check that only a train would have run. */
function withoutTrain(facts: GateFacts, line: Line, whyAlone: string): Condition {
  const aside = asideOf(line, passengerIn(facts));
  if (aside?.why === "failed") return whyAside(aside, line.target);
  const passed = (facts.snapshot.checks ?? []).filter(hasPassed);
  const owed = (facts.policy.merge.train?.checks ?? []).filter((name) => !passed.some(isCalled(name)));
  if (owed.length === 0 || facts.approvedAt !== undefined)
    return pass("train", `It needs no train. ${whyAlone}`);
  const why = `\`merge.train.checks\` asks for ${owed.join(", ")}, which has not passed here, and there is no train. ${whyAlone}`;
  return wait("train", why, BY_APPROVAL);
}

export type Boarding = {
  /** `ready` takes a ticket, `unsure` keeps one that it has, and `out` gives it up. */
  state: "ready" | "unsure" | "out";
  passenger: Passenger;
  /** It could change what CI does to the others. */
  travelsAlone: boolean;
  /** Branch protection has shown that it wants branches up to date. */
  isBehind: boolean;
  /** When a maintainer last gave `/reeve acknowledge` on it, or zero. */
  acknowledgedAt: number;
};

export function boardingOf(facts: PullFacts, gate: Condition): Boarding {
  const { pull, record, snapshot } = facts;
  const { inspection } = record;
  const holds = unmet(gate).filter(({ needs }) => needs !== "train");
  // After each merge the forge forgets for a moment whether the others conflict.
  const isBrief = holds.every(({ move, needs }) => move === "forge" || needs === "reading");
  const isOut = pull.state !== "open" || facts.train?.whyAlone !== undefined || !mayTry(facts, "merge");
  return {
    state: isOut || !isBrief ? "out" : holds.length === 0 && goesByTrain(facts) ? "ready" : "unsure",
    passenger: passengerIn(facts),
    // A maintainer can approve a change that could not be read.
    travelsAlone: inspection?.subject.head !== pull.head || inspection.measures.sensitivePaths.length > 0,
    isBehind: pull.state === "open" && snapshot.protection === "behind",
    acknowledgedAt: Date.parse(accepted(record, "acknowledge").at(-1)?.at ?? "") || 0,
  };
}
