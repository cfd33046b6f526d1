// The rules that are empty, can never apply, or can never be met.
import { isHoldLabel } from "../domain/hold-labels.ts";
import { isVerdictName } from "../domain/own.ts";
import { STANDARD_JOB } from "../domain/own-job.ts";
import type { Check } from "../domain/pull.ts";
import { isIgnored } from "../domain/required-checks.ts";
import { TIERS } from "../domain/trust.ts";
import { isException } from "../text/globs.ts";
import { count } from "../text/words.ts";
import { approvalsOf, isTeam, type Matcher, type MergeRule, plainName } from "./merge-rule-settings.ts";
import type { Fault } from "./refusing.ts";

type Settings = {
  rules: MergeRule[];
  holdLabels: string[];
  ignoreChecks: string[];
  requiredChecks: string[];
};

export function firstRuleFault(merge: Settings): Fault | undefined {
  for (const [index, rule] of merge.rules.entries()) {
    const fault =
      nameFault(rule, merge.rules.slice(0, index)) ??
      emptyFault(rule) ??
      scopeFault(rule) ??
      approvalsFault(rule) ??
      checksFault(rule, merge) ??
      labelsFault(rule, merge);
    if (!fault) continue;
    const problem = `the rule ${JSON.stringify(rule.name)} ${fault.problem}`;
    return { problem, cure: fault.cure, at: ["rules", index, ...(fault.at ?? [])] };
  }
  return undefined;
}

function nameFault({ name }: MergeRule, earlier: MergeRule[]): Fault | undefined {
  if (!earlier.some((other) => other.name.toLowerCase() === name.toLowerCase())) return undefined;
  return { problem: "has the name of an earlier one", cure: "Give each its own name.", at: ["name"] };
}

function emptyFault(rule: MergeRule): Fault | undefined {
  if (approvalsOf(rule) === 0 && !rule.require.checks && !rule.require.labels) {
    const cure = "Give `require` some `approvals`, `checks` or `labels`. A rule can only add conditions.";
    return { problem: "requires nothing", cure, at: ["require"] };
  }
  const side = (["when", "unless"] as const).find((key) => rule[key] && Object.keys(rule[key]).length === 0);
  return side && { problem: `has an empty \`${side}\``, cure: "Fill it, or remove it.", at: [side] };
}

function scopeFault({ when = {}, unless }: MergeRule): Fault | undefined {
  if (fitsNoSize(when))
    return { problem: "can never apply: no change has that size", cure: "Widen the range.", at: ["when"] };
  if (!unless) return undefined;
  if (fitsNoSize(unless))
    return { problem: "exempts a size that no change has", cure: "Widen the range.", at: ["unless"] };
  if (!implies(when, unless)) return undefined;
  const problem = "can never apply: `unless` exempts all that it is for";
  return { problem, cure: "Narrow `unless`, or remove it.", at: ["unless"] };
}

function fitsNoSize({ minLines = 0, maxLines = Infinity, minFiles = 1, maxFiles = Infinity }: Matcher) {
  return minLines > maxLines || minFiles > maxFiles;
}

/** Whether all that `when` matches is sure to match `unless` too. */
function implies(when: Matcher, unless: Matcher): boolean {
  const within = (narrow: string[] | undefined, wide: string[] | undefined, everything: string[] = []) =>
    !wide ||
    (wide.filter(isException).every((exception) => narrow?.includes(exception)) &&
      (everything.some((all) => wide.includes(all)) ||
        (narrow?.some((item) => !isException(item))
          ? narrow.every((item) => isException(item) || wide.includes(item))
          : String(narrow) === String(wide))));
  const names = (list: string[] | undefined) => list?.map(plainName);
  return (
    within(when.anyPath ?? when.onlyPaths, unless.anyPath, ["**", "**/*"]) &&
    within(when.onlyPaths, unless.onlyPaths, ["**", "**/*"]) &&
    within(when.target, unless.target, ["**"]) &&
    within(names(when.labels), names(unless.labels)) &&
    within(names(when.author), names(unless.author)) &&
    within(names(when.title), names(unless.title), ["*", "^", "^*"]) &&
    within(when.tier ?? [...TIERS], unless.tier) &&
    (when.minLines ?? 0) >= (unless.minLines ?? 0) &&
    (when.minFiles ?? 1) >= (unless.minFiles ?? 0) &&
    (when.maxLines ?? Infinity) <= (unless.maxLines ?? Infinity) &&
    (when.maxFiles ?? Infinity) <= (unless.maxFiles ?? Infinity)
  );
}

function approvalsFault(rule: MergeRule): Fault | undefined {
  if (!rule.require.from) return undefined;
  const at = ["require", "from"];
  const named = new Set(rule.require.from.map(plainName));
  const wanted = approvalsOf(rule);
  if (wanted === 0)
    return {
      problem: "names people, and asks for no approval",
      cure: "Raise `approvals`, or remove `from`.",
      at,
    };
  const bot = [...named].find((name) => name.endsWith("[bot]"));
  if (bot)
    return {
      problem: `names ${bot}, and a bot's approval never counts`,
      cure: "Require its check instead.",
      at,
    };
  const isAuthorNamed = rule.when?.author?.every((author) => named.has(plainName(author))) ?? false;
  const able = named.size - Number(isAuthorNamed);
  if ([...named].some(isTeam) || wanted <= able) return undefined;
  const people = `${count(able, "person", "people")}${isAuthorNamed ? " besides the author" : ""}`;
  return {
    problem: `can never be met: it asks for ${count(wanted, "approval")} from ${people}`,
    cure: "Name more people or a team, or lower `approvals`.",
    at,
  };
}

function checksFault({ require }: MergeRule, { ignoreChecks, requiredChecks }: Settings): Fault | undefined {
  const required = requiredChecks.map((name) => ({ name }));
  for (const [index, name] of (require.checks ?? []).entries()) {
    const at = ["require", "checks", index];
    const never = `can never be met: the check ${JSON.stringify(name)}`;
    if (isVerdictName(name) || name.toLowerCase() === STANDARD_JOB.name)
      return {
        problem: `${never} is Reeve's own`,
        cure: "Remove it. The gate always needs Reeve's verdict.",
        at,
      };
    const check: Check = { name, state: "passed", kind: "status", detail: "", summary: "" };
    if (isIgnored(check, ignoreChecks, required)) {
      const cure = `Take it out of that list, or add the exception ${JSON.stringify(`!${name}`)} there.`;
      return { problem: `${never} is in \`merge.ignoreChecks\`, so it is no evidence`, cure, at };
    }
  }
  return undefined;
}

function labelsFault({ require: { labels = [] } }: MergeRule, { holdLabels }: Settings): Fault | undefined {
  const label = labels.find((one) => isHoldLabel(one, holdLabels));
  if (label === undefined) return undefined;
  return {
    problem: `can never be met: the label ${JSON.stringify(label)} holds a merge`,
    cure: `Require another, or add ${JSON.stringify(`!${label}`)} to \`merge.holdLabels\`.`,
    at: ["require", "labels", labels.indexOf(label)],
  };
}
