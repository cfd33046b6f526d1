import { hasLabel } from "../../domain/labels.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import type { Standing } from "./standing.ts";

const among = (names: string[]) => (name: string) => hasLabel(names, name);

export function labelEffects({ pull, record }: PullFacts, { inspection }: Standing): Effect[] {
  if (!inspection) return [];
  const wanted = inspection.labels.map(({ name }) => name);
  const [isWanted, isOn, isReeves] = [among(wanted), among(pull.labels), among(record.labels)];
  const effects: Effect[] = record.labels
    .filter((name) => !isWanted(name) && isOn(name))
    .map((name) => ({ kind: "remove-label", name, reason: "It no longer applies." }));

  const missing = inspection.labels.filter(({ name }) => !isOn(name) && !isReeves(name));
  if (missing.length > 0) {
    effects.push({ kind: "add-labels", labels: missing, reason: "By category, size and changed paths." });
  }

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
