// What people and bots have raised against the merge.
import { openingOf } from "../../comments/remarks.ts";
import { loginOf } from "../../comments/speakers.ts";
import { allOf, block, type Condition, pass, type Unmet } from "../../domain/condition.ts";
import { isOwn } from "../../domain/own.ts";
import type { Review } from "../../domain/pull.ts";
import { stancesOf } from "../../domain/stances.ts";
import type { GateFacts } from "./facts.ts";
import { holdsOf } from "./holds.ts";
import { RAISED } from "./objection.ts";
import { awaitsUpdate } from "./updating.ts";

export function notHeld({ heldBy, holdUrl: url }: Pick<GateFacts, "heldBy" | "holdUrl">): Condition {
  if (heldBy.length === 0) return pass("hold", "Nobody holds it.");
  const cure = "Comment `/reeve unhold` once it can go on.";
  return block("hold", `Held by ${heldBy.join(", ")}.`, { ...RAISED, cure, url, needs: "release" });
}

export function nobodyObjects({ snapshot, identity, outsiders }: GateFacts): Condition {
  const requests = stancesOf(snapshot.reviews.filter((review) => !isOwn(review, identity)))
    .filter(({ state, author }) => state === "changes-requested" && !(author && outsiders.has(author.id)))
    .map((review) => changesRequested(review, snapshot.pull.head));
  return allOf("reviews", "Nobody requests changes.", requests);
}

export function changesRequested({ author, commit, url, body }: Review, head: string | undefined): Unmet {
  const who = loginOf(author);
  const isPushedSince = Boolean(commit && head && commit !== head);
  return block(who, `${who} requests changes.`, {
    move: isPushedSince ? "reviewers" : "author",
    cure: isPushedSince
      ? `Ask ${who} to review again: there are new commits since they requested changes.`
      : `Make the changes that ${who} requested, and ask them to review again.`,
    priority: "P0",
    kind: "changes-requested",
    url,
    quote: openingOf(body),
    isOnForge: true,
  });
}

export function nothingRaised({ objections }: Pick<GateFacts, "objections">): Condition {
  const whenMet = "No objection is known. Comments are read last, once nothing else holds it.";
  return allOf("comments", whenMet, objections);
}

/** Reading prose costs a model's call, so what is unread counts only once nothing else holds the merge. */
export function nothingUnread(facts: GateFacts, rest: Condition): Condition | undefined {
  if (!facts.prose) return undefined;
  const { inferred, unread } = facts.prose;
  // A merge queue merges by itself, and an update is a push to a branch that someone may have objected to.
  const isAboutToMerge =
    facts.snapshot.queue.entry !== undefined ||
    holdsOf(rest, facts.policy).every(({ needs }) => needs === "resolve") ||
    awaitsUpdate(facts, rest);
  return nothingRaised({ objections: [...facts.objections, ...inferred, ...(isAboutToMerge ? unread : [])] });
}
