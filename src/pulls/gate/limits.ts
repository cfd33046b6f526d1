import { allOf, BY_APPROVAL, block, type Condition, pass, wait } from "../../domain/condition.ts";
import { isAtLeast } from "../../domain/trust.ts";
import { count } from "../../text/words.ts";
import type { Measures } from "../record.ts";
import type { GateFacts } from "./facts.ts";

/** What may merge with no person. A maintainer's approval is that person, and lifts these. */
export function withinLimits(facts: GateFacts): Condition {
  const { approvedAt, measures } = facts;
  if (approvedAt !== undefined)
    return pass("limits", "A maintainer's approval lifts the limits on tier, size and paths.");
  if (!measures)
    return wait("limits", "The change has not been measured yet.", {
      move: "reeve",
      isLiftedByApproval: true,
      kind: "pending",
    });
  const limits = [
    { ...tier(facts), basis: "trust" as const },
    size(facts, measures),
    sensitivePaths(measures),
    codeOwners(facts, measures),
  ];
  return allOf("limits", "It is within what may merge with no person.", limits);
}

function tier({ trust, policy: { merge } }: GateFacts): Condition {
  if (trust.mark === "blocked") return block("tier", "Its author is blocked.", BY_APPROVAL);
  return isAtLeast(trust.tier, merge.minTier)
    ? pass("tier", `Its author's tier is ${trust.tier}.`)
    : block("tier", `Its author's tier is ${trust.tier}, below \`merge.minTier\`.`, BY_APPROVAL);
}

function size({ policy: { merge } }: GateFacts, { lines, files }: Measures): Condition {
  const amount = `It changes ${count(lines, "line")} in ${count(files, "file")}`;
  if (lines <= merge.maxLines && files <= merge.maxFiles) return pass("size", `${amount}.`);
  const limit = lines > merge.maxLines ? "maxLines" : "maxFiles";
  return block("size", `${amount}, more than \`merge.${limit}\`.`, BY_APPROVAL);
}

function sensitivePaths({ sensitivePaths: [first] }: Measures): Condition {
  return first === undefined
    ? pass("paths", "It changes no sensitive path.")
    : block("paths", `It changes a sensitive path, ${first}.`, BY_APPROVAL);
}

function codeOwners({ policy, signedOff }: GateFacts, { owned }: Measures): Condition {
  const isSignedOff = ({ owners, approvals }: Measures["owned"][number]) =>
    approvals
      ? new Set(owners.flatMap((owner) => signedOff.get(owner) ?? [])).size >= approvals
      : owners.some((owner) => signedOff.has(owner));
  const owing = (policy.merge.codeOwners ? owned : [])
    .filter((group) => !isSignedOff(group))
    .map(({ owners, approvals, paths: [path] }) =>
      wait(
        "owners",
        `${path} needs ${approvals ? `${approvals} approvals from` : "the approval of"} ${owners.join(" or ")} at this commit.`,
        {
          move: "reviewers",
          isLiftedByApproval: true,
          needs: "review",
        },
      ),
    );
  return allOf("owners", "No code owner's approval is missing.", owing);
}
