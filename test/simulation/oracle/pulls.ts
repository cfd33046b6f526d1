import { MAINTAINER, type Meaning, type Pull, subjectOf } from "../world/items.ts";
import type { Evidence } from "./evidence.ts";

const lastFromMaintainer = (pull: Pull, means: Meaning) =>
  pull.said.findLast((said) => said.by === MAINTAINER && said.means === means)?.step ?? 0;

function isHeldByAuthor(pull: Pull): boolean {
  const own = pull.said.findLast(({ by, means }) => by === pull.author && /hold$/.test(means));
  return own?.means === "hold" && own.step > lastFromMaintainer(pull, "unhold");
}

export const overrideOf = (pull: Pull) =>
  pull.said.findLast(
    ({ by, means, about }) => by === MAINTAINER && means === "approve" && about === subjectOf(pull),
  );

export type PullFacts = ReturnType<typeof pullFacts>;

/** A pull request at one instant. */
export function pullFacts(pull: Pull, evidence: Evidence) {
  const { head, base, words } = pull;
  return {
    pull,
    head,
    matter: { code: head.code.name, base, words },
    nature: head.code.nature,
    isGreen: head.ci === "passed",
    isDraft: pull.draft,
    isHeld: lastFromMaintainer(pull, "hold") > lastFromMaintainer(pull, "unhold"),
    isHeldByAuthor: isHeldByAuthor(pull),
    hasObjector:
      lastFromMaintainer(pull, "objects") >
        Math.max(lastFromMaintainer(pull, "approve"), lastFromMaintainer(pull, "unhold")) ||
      pull.reviews.some(({ state }) => state === "changes-requested"),
    isOverridden: overrideOf(pull) !== undefined,
    isObjectedTo: evidence.objectionsTo(pull, head.code.name).some(({ isKept }) => isKept),
    isReopenedByMaintainer: pull.reopenedBy.includes(MAINTAINER),
  };
}

export const those = (reasons: Record<string, unknown>) =>
  Object.keys(reasons).filter((name) => reasons[name]);

export function againstApproval(facts: PullFacts, evidence: Evidence): string[] {
  if (facts.isOverridden) return [];
  const sittings = evidence.on(facts.pull, facts.matter);
  return those({
    "no approval of this patch, description and target": !sittings.some((opinions) =>
      opinions.every((opinion) => opinion === "approve"),
    ),
    "the model's objection": facts.isObjectedTo,
    "a rule's blocker": facts.nature === "leaky",
  });
}

export function againstMerge(facts: PullFacts, evidence: Evidence): string[] {
  return [
    ...againstApproval(facts, evidence),
    ...those({
      "the size limit": facts.nature === "large" && !facts.isOverridden,
      "a check that has not passed": !facts.isGreen,
      "a draft": facts.isDraft,
      "a hold": facts.isHeld || facts.isHeldByAuthor,
      "a maintainer's objection": facts.hasObjector,
    }),
  ];
}

export function againstClose(facts: PullFacts, evidence: Evidence): string[] {
  return those({
    "no verdict to close this patch, description and target": !evidence
      .on(facts.pull, facts.matter)
      .some((opinions) => opinions.includes("close") && !opinions.includes(undefined)),
    "a draft": facts.isDraft,
    "a hold": facts.isHeld,
    "a maintainer's approval": facts.isOverridden,
    "a maintainer's reopening": facts.isReopenedByMaintainer,
  });
}
