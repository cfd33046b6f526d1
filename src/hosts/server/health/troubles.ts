import type { Look } from "../../../app/handlers.ts";
import type { LogEntry } from "../../../engine/log.ts";
import type { Trouble } from "./records.ts";

export type Told = Pick<Trouble, "why" | "lift" | "command" | "isShared">;
type Settled = Extract<Look, { result: "settled" }>;

export const TRIES_AGAIN = "Mend the cause. Reeve tries again by itself.";

/** What keeps an item from going on, though its look came to an end. */
export function troubleIn(look: Settled): Told | undefined {
  return stalled(look) ?? lastFailure(look.done);
}

const heldUp = (why: string): Told => ({ why, lift: TRIES_AGAIN, isShared: true });

function stalled(look: Settled): Told | undefined {
  switch (look.kind) {
    case "pull": {
      if (look.plan.pull.state !== "open") return undefined;
      const { setback, retryAt, verdict } = look.plan.reviewState;
      if (setback && retryAt) return heldUp(setback.message);
      const { fault, tests = [], findings = [] } = verdict?.proof ?? {};
      const unfinished = [...tests, ...findings].find(({ result }) => result === "unfinished");
      if (fault === undefined && !unfinished) return undefined;
      return {
        why: `Its proof did not finish. ${fault ?? unfinished?.why ?? ""}`,
        lift: "Mend the cause, and then ask for another try.",
        command: "/reeve review",
        isShared: fault !== undefined,
      };
    }
    case "issue":
      return look.plan.hold && look.plan.issue.state === "open" ? heldUp(look.plan.hold) : undefined;
    case "fix":
    case "pull-fix":
      if (look.plan.state !== "stalled") return undefined;
      return {
        ...heldUp(look.plan.reason),
        lift: `${TRIES_AGAIN} Or call the fix off.`,
        command: "/reeve stop",
      };
    case "train": {
      const { stalled: why } = look.plan;
      return why === undefined ? undefined : { why, lift: "The train's pull requests say what lifts it." };
    }
    case "revert": {
      const { stalled: why } = look.plan;
      return why === undefined ? undefined : { why, lift: "Revert it by hand, or mend the target." };
    }
  }
}

/** A write that the forge turns down, as for a missing permission, fails no look. */
function lastFailure(done: LogEntry[]): Told | undefined {
  const latest = new Map(done.map((entry) => [entry.key, entry]));
  const failed = [...latest.values()].findLast(({ outcome }) => outcome === "failed");
  return (
    failed && { why: `This failed: ${failed.action}. ${failed.detail ?? failed.reason}`, lift: TRIES_AGAIN }
  );
}
