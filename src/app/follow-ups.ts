import { fixedIssue } from "../domain/fix-branch.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import type { ItemRef, Look } from "./look.ts";

/** The items that a look has given work to, and of which no event may tell. */
export function followUps({ wiring }: RepoContext, look: Look): ItemRef[] {
  if (look.result !== "settled") return [];
  switch (look.kind) {
    case "issue":
      return look.plan.mayHaveOrder ? [{ kind: "fix", number: look.number }] : [];
    case "pull": {
      const { pull, holds, nextInLine } = look.plan;
      const issue = fixedIssue(pull, wiring.forge.repository);
      const mayNeedWork = pull.state !== "open" || holds.some(({ state }) => state === "block");
      const next: ItemRef[] = nextInLine === undefined ? [] : [{ kind: "pull", number: nextInLine }];
      return issue !== undefined && mayNeedWork ? [{ kind: "fix", number: issue }, ...next] : next;
    }
    case "fix": {
      // An Action's own token starts no run for what it pushes.
      const hasPushed = look.done.some(({ key, outcome }) => /^(push|open):/.test(key) && outcome === "done");
      return hasPushed && look.plan.pull ? [{ kind: "pull", number: look.plan.pull.number }] : [];
    }
  }
}
