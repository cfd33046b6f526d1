import type { Label } from "../adapters/forge/port.ts";
import { hasLabel } from "../domain/labels.ts";
import { may } from "../policy/abilities.ts";
import { tierLabel } from "../trust/labels.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import type { ReviewState } from "./review-state.ts";

const among = (names: string[]) => (name: string) => hasLabel(names, name);

export function labelEffects(
  { pull, record, trust, setup: { policy } }: PullFacts,
  { inspection }: ReviewState,
): Effect[] {
  if (!inspection) return [];
  const tierLabels = may(policy, "tierLabel") || policy.mode === "shadow" ? [tierLabel(trust.tier)] : [];
  const wanted = [...inspection.labels, ...tierLabels].map(({ name }) => name);
  const [isWanted, isOn, isReeves] = [among(wanted), among(pull.labels), among(record.labels)];
  const effects: Effect[] = record.labels
    .filter((name) => !isWanted(name) && isOn(name))
    .map((name) => ({ kind: "remove-label", name, reason: "It no longer applies." }));

  const isOwed = ({ name }: Label) => !isOn(name) && !isReeves(name);
  const missing = inspection.labels.filter(isOwed);
  effects.push(
    ...additions(missing, tierLabels.find(isOwed), may(policy, "label") && may(policy, "tierLabel")),
  );

  // Only a label that was seen on the pull request is claimed, so one that was never sent is still owed.
  const names = [
    ...new Set([...record.labels.filter((name) => isWanted(name) || isOn(name)), ...wanted.filter(isOn)]),
  ];
  if (names.length !== record.labels.length || !names.every(isReeves)) {
    effects.unshift({
      kind: "note",
      fields: { labels: names },
      reason: "To tell its own labels from a person's.",
    });
  }
  return effects;
}

/** Each write costs several requests, so the two kinds of label share one where both may be sent. */
function additions(labels: Label[], tier: Label | undefined, mayShare: boolean): Effect[] {
  if (tier && labels.length > 0 && mayShare) {
    const reason = "By category, size, changed paths and its author's trust.";
    return [{ kind: "add-labels", labels: [...labels, tier], reason }];
  }
  const effects: Effect[] = [];
  if (labels.length > 0)
    effects.push({ kind: "add-labels", labels, reason: "By category, size and changed paths." });
  if (tier) effects.push({ kind: "tier-label", label: tier, reason: "By its author's trust." });
  return effects;
}
