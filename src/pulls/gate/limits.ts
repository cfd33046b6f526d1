import { allOf, block, type Condition, pass, wait } from "../../domain/condition.ts";
import { isAtLeast } from "../../domain/trust.ts";
import { count } from "../../text/words.ts";
import type { GateFacts, Measures } from "./facts.ts";

export const LIFT = "A maintainer can comment `/reeve approve`.";

/** What may merge with no person. A maintainer's approval is that person, and lifts these. */
export function withinLimits(facts: GateFacts): Condition {
  const { approvedAt, measures } = facts;
  if (approvedAt !== undefined)
    return pass("limits", "A maintainer's approval lifts the limits on tier, size and paths.");
  if (!measures) return wait("limits", "The change has not been measured yet.");
  const limits = [tier, size, sensitivePaths, codeOwners].map((limit) => limit(facts, measures));
  return allOf("limits", "It is within what may merge with no person.", limits);
}

function tier({ trust, policy: { merge } }: GateFacts): Condition {
  if (trust.mark === "blocked") return block("tier", `Its author is blocked. ${LIFT}`);
  return isAtLeast(trust.tier, merge.minTier)
    ? pass("tier", `Its author's tier is ${trust.tier}.`)
    : block("tier", `Its author's tier is ${trust.tier}, below \`merge.minTier\`. ${LIFT}`);
}

function size({ policy: { merge } }: GateFacts, { lines, files }: Measures): Condition {
  const amount = `It changes ${count(lines, "line")} in ${count(files, "file")}`;
  if (lines <= merge.maxLines && files <= merge.maxFiles) return pass("size", `${amount}.`);
  return block(
    "size",
    `${amount}, more than \`merge.${lines > merge.maxLines ? "maxLines" : "maxFiles"}\`. ${LIFT}`,
  );
}

function sensitivePaths(_: GateFacts, { sensitivePaths: [first] }: Measures): Condition {
  return first === undefined
    ? pass("paths", "It changes no sensitive path.")
    : block("paths", `It changes a sensitive path, ${first}. ${LIFT}`);
}

function codeOwners({ policy, signedOff }: GateFacts, { owned }: Measures): Condition {
  const owing = (policy.merge.codeOwners ? owned : [])
    .filter(({ owners }) => !owners.some((owner) => signedOff.has(owner)))
    .map(({ owners, paths: [path] }) =>
      wait("owners", `${path} needs the approval of ${owners.join(" or ")} at this commit. ${LIFT}`, {
        needs: "review",
      }),
    );
  return allOf("owners", "No code owner's approval is missing.", owing);
}

export function dailyCap({ otherMergesToday, policy: { merge } }: GateFacts): Condition {
  return otherMergesToday < merge.maxPerDay
    ? pass("daily-cap", "The day's cap on merges is not reached.")
    : wait("daily-cap", "Reeve has made the day's `merge.maxPerDay` merges, and goes on at midnight UTC.");
}
