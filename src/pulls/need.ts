// A pull request needs a person unless it is seen to wait for someone else.
import { loginOf } from "../comments/speakers.ts";
import { cureOf, type Unmet } from "../domain/condition.ts";
import { brief, type Need } from "../domain/overview.ts";
import { isVerdictName } from "../domain/own.ts";
import { HOUR } from "../engine/backoff.ts";
import { may } from "../policy/abilities.ts";
import type { PullFacts } from "./facts.ts";
import { timeOf } from "./gate/ci.ts";
import type { Judgement } from "./judgement.ts";

/** What CI, the forge or Reeve has not moved for this long no longer counts as being worked on. */
const STALLED_AFTER_HOURS = 2;

export function needOf(facts: PullFacts, { next, holds, reviewState: { setback } }: Judgement): Need | null {
  if (holds.some(({ needs }) => needs === "release")) return null;
  switch (next.move) {
    // Those whose review counts are the maintainers.
    case "maintainer":
    case "reviewers":
      return needFor(next);
    case "author":
      return despiteAuthor(facts, next, holds);
    // It waits for another pull request, which is listed if that needs a person.
    case "nobody":
      return null;
    case "ci":
    case "forge":
    case "reeve": {
      const failed = setback && holds.find(({ isVerdict }) => isVerdict);
      if (failed) return needFor({ ...failed, task: "fault" });
      const fault = holds.find(({ task }) => task === "fault");
      const theirs =
        fault ?? holds.find(({ move, kind }) => move === "reviewers" && kind === "changes-requested");
      return theirs ? needFor(theirs) : unlessAtWork(facts, next);
    }
  }
}

function needFor(hold: Unmet, why = hold.why): Need {
  const kind = hold.task ?? "decide";
  // Approval would lift most faults too, but only by merging what nobody has read.
  const command =
    hold.command ?? (hold.isLiftedByApproval && kind === "decide" ? "/reeve approve" : undefined);
  const lift = cureOf(hold) || (kind === "merge" ? "Merge it." : "See on the forge what keeps it waiting.");
  return { kind, why: brief(why), lift: brief(lift), ...(command && { command }) };
}

/** An author can neither take back another's objection, nor answer a verdict that was never posted. */
function despiteAuthor(facts: PullFacts, next: Unmet, holds: Unmet[]): Need | null {
  const { policy } = facts.setup;
  const left = holds.filter((hold) => hold.move === "author" && !isPushedSince(facts, hold));
  if (left.length === 0) {
    const request = holds.find(({ move }) => move === "reviewers");
    return request ? needFor(request) : needFor(next, `${next.why} Its author may have dealt with it since.`);
  }
  if (may(policy, "comment") || may(policy, "check") || !left.every(({ isVerdict }) => isVerdict))
    return null;
  const why = `${next.why} The policy lets Reeve post nothing, so its author has not been told.`;
  return {
    kind: "decide",
    why: brief(why),
    lift: "Read the findings, and tell the author of those that hold.",
  };
}

/** Whether it is someone else's comment or thread, and older than the head. */
function isPushedSince({ snapshot, pull, record }: PullFacts, { kind, source, url }: Unmet): boolean {
  if ((kind !== "human-comment" && kind !== "thread") || source === loginOf(pull.author)) return false;
  const isIt = (said: { url: string }) => said.url === url;
  const comment = snapshot.comments.find(isIt) ?? snapshot.threads.flatMap((one) => one.comments).find(isIt);
  const saidAt = comment?.createdAt ?? snapshot.reviews.find(isIt)?.submittedAt;
  // A forge counts in whole seconds, so a request for changes, which names its commit, is surer than the clock.
  const isOlder = snapshot.reviews.some(
    (review) => isIt(review) && review.commit && review.commit !== pull.head,
  );
  return isOlder || (saidAt !== undefined && timeOf(saidAt) < timeOf(record.seenSince ?? ""));
}

function unlessAtWork({ snapshot, pull, record, now }: PullFacts, next: Unmet): Need | null {
  // It ends by itself, or waits in a line whose first is listed if that one stalls.
  if (next.until || next.needs === "train" || next.needs === "update") return null;
  const checks = snapshot.checks ?? [];
  const isRunning = checks.some(({ state, name }) => state === "pending" && !isVerdictName(name));
  if (next.isSilent && !isRunning) return needFor(next);
  const times = [pull.updatedAt, record.seenSince, ...checks.map(({ updatedAt }) => updatedAt)];
  const movedAt = times.reduce((latest, at) => Math.max(latest, timeOf(at ?? "")), 0);
  if (now.getTime() - movedAt < STALLED_AFTER_HOURS * HOUR) return null;
  return needFor(
    { ...next, task: "fault" },
    `Nothing has moved for over ${STALLED_AFTER_HOURS} hours. ${next.why}`,
  );
}
