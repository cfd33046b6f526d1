// The maintainers' own rules. Each can only add holds, and `/reeve approve` lifts none of them.

import {
  allOf,
  block,
  type Condition,
  pass,
  type Remedy,
  type Replaying,
  unmet,
  wait,
} from "../../domain/condition.ts";
import { hasLabel } from "../../domain/labels.ts";
import { withoutEvent } from "../../domain/required-checks.ts";
import { approvalsOf, isTeam, type MergeRule, plainName } from "../../policy/merge-rule-settings.ts";
import { count } from "../../text/words.ts";
import type { Approver } from "../facts.ts";
import { appliesTo, labelsOf, SHOW_TEAM } from "../rules/scope.ts";
import { resultOf, unreadChecks } from "./checks.ts";
import { hasPassed, headChecks } from "./ci.ts";
import { whenStale } from "./expected-checks.ts";
import type { GateFacts } from "./facts.ts";
import { failedWithTarget } from "./target.ts";

/** What a replay counts a rule under. A rule may be called `checks`. */
export const countedName = ({ name }: MergeRule) => `rule: ${name}`;

export function rulesMet(facts: GateFacts): Condition {
  const parts = facts.policy.merge.rules.map((rule) => ({
    ...ruleMet(rule, facts),
    countedAs: countedName(rule),
  }));
  return allOf("rules", "Every rule that applies is met.", parts);
}

function ruleMet(rule: MergeRule, facts: GateFacts): Condition {
  const { name, when, unless, require } = rule;
  const applies = appliesTo(rule, facts);
  const byTier: Replaying = (when?.tier ?? unless?.tier) ? { basis: "trust" } : {};
  if (applies === false) return { ...pass(name, "It does not apply."), ...byTier };
  const parts = [
    ...(approvalsOf(rule) > 0 ? [approvals(rule, facts)] : []),
    ...(require.labels ?? []).map((label) => labelled(rule, label, facts)),
    ...(require.checks ?? []).map((check) => checked(rule, check, facts)),
  ];
  const met = allOf(name, "It is met.", parts);
  if (met.state === "pass") return { ...met, ...byTier };
  if (applies === true)
    return { ...met, ...(unmet(met).every(({ basis }) => basis) ? { basis: "moment" } : byTier) };
  const why = `Reeve cannot tell whether the rule “${name}” applies, since ${applies.why}.`;
  const cure = `Meet the rule, or ${applies.cure}.`;
  const doubt = wait("applies", why, {
    move: "maintainer",
    kind: "unknown",
    order: "last",
    source: name,
    cure,
  });
  return { ...allOf(name, met.why, [...parts, doubt]), basis: "moment" };
}

const needs = ({ name }: MergeRule, what: string) => `The rule “${name}” needs ${what}.`;

function approvals(rule: MergeRule, { people, pull }: GateFacts): Condition {
  const wanted = approvalsOf(rule);
  const named = rule.require.from && [...new Set(rule.require.from.map(plainName))];
  const isNamed = ({ login }: Approver) => named?.includes(plainName(login)) ?? true;
  // A login can pass to a stranger, or outlast its owner's access. A team is its organisation's to keep.
  const counts = (one: Approver) =>
    (one.canWrite && isNamed(one)) || named?.some((name) => one.teams.get(name));
  const all = people?.approvers ?? [];
  const given = all.filter(counts).map(({ login }) => login);
  if (given.length >= wanted) return pass("approvals", `Approved by ${given.join(", ")}.`);

  const whose = named?.join(" or ") ?? `${wanted > 1 ? "people" : "someone"} with write access`;
  const so = given.length > 0 ? `, and has ${given.length} (${given.join(", ")})` : "";
  const why = needs(rule, `${count(wanted, "approval")} of this commit from ${whose}${so}`);
  const hold = (remedy: Remedy & Replaying, more = "") =>
    wait("approvals", why + more, { kind: "approvals", source: rule.name, ...remedy });
  const isUnseen = (team: string) =>
    isTeam(team) && all.some((one) => !counts(one) && one.teams.get(team) === undefined);
  const unseen = named?.find(isUnseen);
  if (unseen) {
    const cure = `A maintainer can ${SHOW_TEAM}, or merge by hand.`;
    const remedy = { move: "maintainer", kind: "unknown", task: "fault", basis: "moment", cure } as const;
    return hold(remedy, ` Reeve cannot see who is in ${unseen}.`);
  }
  const outsider = named && all.find((one) => isNamed(one) && !counts(one));
  if (outsider) {
    const cure = "A maintainer can give them that, name someone else, or merge by hand.";
    return hold({ move: "maintainer", cure }, ` ${outsider.login} has approved, but has no write access.`);
  }
  const others = named?.filter((name) => name !== pull.author?.login.toLowerCase());
  if (others && !others.some(isTeam) && others.length < wanted) {
    const cure =
      "Its author's own does not count, so a maintainer has to merge by hand, or name more people.";
    return hold({ move: "maintainer", cure });
  }
  const cure = `Ask for ${wanted - given.length > 1 ? "approving reviews" : "an approving review"}.`;
  return hold({ move: "reviewers", needs: "review", cure });
}

function labelled(rule: MergeRule, label: string, facts: GateFacts): Condition {
  if (hasLabel(labelsOf(facts), label)) return pass(label, `It has the label ${label}.`);
  const remedy = { move: "maintainer", source: rule.name, cure: "A maintainer can add it." } as const;
  return wait(label, needs(rule, `the label ${label}`), remedy);
}

/** A forge deletes old checks, so for a replay only one that is there and has ended says anything. */
function checked(rule: MergeRule, name: string, facts: GateFacts): Condition {
  const { snapshot, evidence } = facts;
  const source = rule.name;
  const why = (state: string) => needs(rule, `the check ${name}, which ${state}`);
  if (!snapshot.checks) {
    const { move, cure, kind } = unreadChecks(snapshot);
    return wait(name, why("could not be read"), { move, cure, kind, task: "fault", source, basis: "checks" });
  }
  const wanted = name.toLowerCase();
  const runs = headChecks(facts).filter((run) =>
    [run.name.toLowerCase(), withoutEvent(run)].includes(wanted),
  );
  if (runs.length === 0) {
    const cure = "Wait for it, or start it. If no check has that name, a maintainer can correct the rule.";
    return wait(name, why("has not reported"), { move: "ci", isSilent: true, cure, source, basis: "checks" });
  }
  const [open] = unmet(allOf(name, "", runs.map(resultOf))).sort((one, other) =>
    one.state.localeCompare(other.state),
  );
  const failed = runs.filter(({ state }) => state === "failed");
  // Otherwise the rule would keep away the update that mends it.
  if (failed.length > 0 && failed.every((run) => failedWithTarget(run, facts)))
    return block(name, why("failed along with the target"), { ...facts.updating, source });
  if (open) {
    const remedy = { move: open.move, cure: open.cure ?? "Wait for it.", url: open.url, source };
    return open.state === "block"
      ? block(name, why("has not passed"), remedy)
      : wait(name, why("has not finished"), { ...remedy, basis: "checks" });
  }
  const passed = runs.filter(hasPassed);
  if (passed.length === 0) {
    const cure = "Have it run on this commit, or merge by hand.";
    return block(name, why(`was ${runs[0]?.detail}`), {
      move: "maintainer",
      cure,
      url: runs[0]?.url,
      source,
    });
  }
  // `tested` says so too, but yields to `/reeve approve`.
  const history = evidence && "retargetedAt" in evidence ? evidence : undefined;
  const stale = passed
    .map((run) => history && whenStale(run, snapshot.pull.createdAt, history.retargetedAt))
    .find(Boolean);
  if (!stale) return pass(name, `The check ${name} passed.`);
  const anew: Remedy = history?.holdsTip
    ? { move: "author", cure: "Its author can push to start it anew." }
    : facts.updating;
  return wait(name, why(`ran ${stale}`), { ...anew, source });
}
