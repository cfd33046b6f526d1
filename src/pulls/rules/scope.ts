// Whether a rule applies. `when` takes in all that it could mean, and `unless` only what it spells out and Reeve saw.
import { isNamed } from "../../domain/account.ts";
import { hasLabel } from "../../domain/labels.ts";
import { matchesWildcards } from "../../domain/required-checks.ts";
import { isTeam, type Matcher, type MergeRule, plainName } from "../../policy/merge-rule-settings.ts";
import { globMatcher, wideMatcher } from "../../text/globs.ts";
import type { GateFacts } from "../gate/facts.ts";
import { readsChange } from "./change-match.ts";

/** A fact that could not be read. `why` completes "Reeve cannot tell whether it applies, since …". */
type Doubt = { why: string; cure: string };
type Answer = boolean | Doubt;
type Side = "when" | "unless";

export const SHOW_TEAM = "check the team's name and let Reeve's token read its members";

export function appliesTo(rule: MergeRule, facts: GateFacts): Answer {
  const [when, unless] = [matches(rule, "when", facts), rule.unless ? matches(rule, "unless", facts) : false];
  if (when === false || unless === true) return false;
  return when === true && unless !== false ? unless : when;
}

/** The forge's own word for which labels it has. */
export const labelsOf = ({ pull, labelsToday }: GateFacts) => labelsToday ?? pull.labels;

function matches(rule: MergeRule, side: Side, facts: GateFacts): Answer {
  const matcher: Matcher = rule[side] ?? {};
  const { labels, author, tier, target, title } = matcher;
  const { pull, trust } = facts;
  const answers = [
    !readsChange(matcher) || changeMatches(rule, side, facts),
    !labels ||
      labels.some((label) => hasLabel(side === "when" ? withOwedLabels(facts) : labelsOf(facts), label)),
    !author || authorMatches(author.map(plainName), side, facts),
    !tier || (tier.includes(trust.mark === "blocked" ? "untrusted" : trust.tier) && speaksForIt(side, facts)),
    !target || (side === "when" ? wideMatcher : globMatcher)(target)(pull.base),
    !title || title.some((text) => titleMatches(pull.title, text)),
  ];
  return !answers.includes(false) && (answers.find((answer) => answer !== true) ?? true);
}

function changeMatches({ name }: MergeRule, side: Side, { measures }: GateFacts): Answer {
  const match = measures?.rules?.find((one) => one.name === name);
  if (!match) return { why: "it has not read the change", cure: "wait until it has" };
  return match[side] ?? { why: "the change could not be read whole", cure: "split the pull request" };
}

/** A label of Reeve's own counts before it is sent, or a write that failed would get round the rule. */
function withOwedLabels(facts: GateFacts): string[] {
  const { inspection, labels: sent } = facts.record;
  const owed = (inspection?.labels ?? []).map(({ name }) => name).filter((name) => !hasLabel(sent, name));
  return [...labelsOf(facts), ...owed];
}

/** Who opened it exempts only their own work. */
const speaksForIt = (side: Side, { people }: GateFacts) => side === "when" || people?.isAuthorsWork === true;

function authorMatches(names: string[], side: Side, facts: GateFacts): Answer {
  const { author } = facts.pull;
  if (!author) return { why: "its author's account is gone", cure: "open it anew" };
  if (!speaksForIt(side, facts)) return false;
  const isMeant = (name: string) =>
    side === "when" ? isNamed(author, name) : name === plainName(author.login);
  const teams = facts.people?.authorsTeams;
  if (names.some((name) => (isTeam(name) ? teams?.get(name) : isMeant(name)))) return true;
  const unseen = names.find((name) => isTeam(name) && teams?.get(name) === undefined);
  return unseen !== undefined && { why: `it cannot see who is in ${unseen}`, cure: SHOW_TEAM };
}

function titleMatches(title: string, text: string): boolean {
  const pattern = text.startsWith("^") ? `${text.slice(1)}*` : `*${text}*`;
  return matchesWildcards(title.trim().toLowerCase(), pattern.toLowerCase());
}
