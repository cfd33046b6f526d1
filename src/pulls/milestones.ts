import { isDeepStrictEqual } from "node:util";
import { isSameAccount } from "../domain/account.ts";
import { type Condition, type Move, type Unmet, unmet } from "../domain/condition.ts";
import type { Caused, HoldCause } from "../domain/hold-causes.ts";
import type { Ending } from "../domain/pull.ts";
import { may } from "../policy/abilities.ts";
import type { Effect } from "./effects.ts";
import type { PullFacts } from "./facts.ts";
import type { Judgement } from "./judgement.ts";
import type { Milestones } from "./milestones-schema.ts";
import { firstReviewIn } from "./summary.ts";

/** Waiting for one of these is part of every pull request's life, and no hold. */
const MACHINES: Move[] = ["ci", "forge", "reeve"];
const VOICES = ["comment", "check", "merge"] as const;

/** Adds them to the note of the overview, if there is one, so that they cost no write of their own. */
export function withMilestones(overview: Effect[], facts: PullFacts, judgement: Judgement): Effect[] {
  const milestones = milestonesOf(facts, judgement);
  if (isDeepStrictEqual(milestones, facts.record.milestones)) return overview;
  const [note, ...others] = overview;
  return note?.kind === "note"
    ? [{ ...note, fields: { ...note.fields, milestones } }, ...others]
    : [...overview, { kind: "note", fields: { milestones }, reason: "The figures read only the store." }];
}

function milestonesOf(facts: PullFacts, judgement: Judgement): Milestones {
  const { pull, record, snapshot, now } = facts;
  const known = record.milestones;
  const reviewedAt = known?.reviewedAt ?? firstReviewOf(facts, judgement);
  const wasDraft = known?.wasDraft || (pull.draft && !known?.reviewedAt);
  const causes = pull.state === "open" && !pull.draft ? holdCauses(judgement) : [];
  const isSilent = !VOICES.some((ability) => may(facts.setup.policy, ability));
  const wasFelt = Object.keys(known?.held ?? {}).length > 0 && !known?.isHeldInShadow;
  const isHeldInShadow = causes.length > 0 ? isSilent && !wasFelt : known?.isHeldInShadow;
  const ending = pull.state === "open" ? undefined : (snapshot.ending ?? { at: pull.updatedAt, by: null });
  return {
    ...(wasDraft && { wasDraft }),
    ...(reviewedAt && { reviewedAt }),
    held: { ...Object.fromEntries(causes.map((cause) => [cause, now.toISOString()])), ...known?.held },
    ...(isHeldInShadow && { isHeldInShadow }),
    ...(ending && {
      ending: { at: ending.at, by: enderOf(ending, facts), ...(ending.commit && { commit: ending.commit }) },
    }),
  };
}

/** With no model, the rules' reading is the whole review. */
function firstReviewOf({ pull, record, model, now }: PullFacts, { reviewState }: Judgement) {
  const isByRules =
    model === undefined && pull.state === "open" && reviewState.verdict && !reviewState.remedy;
  const at = firstReviewIn(record) ?? (isByRules ? now.toISOString() : undefined);
  // An objection that was taken over from another pull request can be older than this one.
  return at && Date.parse(at) < Date.parse(pull.createdAt) ? (record.seenSince ?? pull.createdAt) : at;
}

function holdCauses({ gate, holds, reviewState }: Judgement): HoldCause[] {
  const ofVerdict = ({ needs, task }: Unmet): HoldCause => {
    if (reviewState.decision === "request-changes") return "findings";
    if (reviewState.decision === "close") return "unwanted";
    return needs === "admission" ? "admission" : task === "fault" ? "fault" : "decision";
  };
  return (gate.parts ?? []).flatMap((part: Condition & Caused) =>
    unmet(part)
      .filter((hold) => holds.includes(hold))
      .filter(({ move }) => part.cause === "freeze" || !MACHINES.includes(move))
      .flatMap((hold) => (hold.isVerdict ? ofVerdict(hold) : (part.cause ?? []))),
  );
}

/** Reeve may share a person's account, and a merge queue has an account of its own. */
export function enderOf(
  { by }: Ending,
  { pull, record, identity }: Pick<PullFacts, "pull" | "record" | "identity">,
): NonNullable<Milestones["ending"]>["by"] {
  const { hasEndedIt, unansweredMerges, lastMerge } = record.attempts;
  const hasSent =
    pull.state === "merged"
      ? lastMerge?.commit === pull.head &&
        (hasEndedIt || unansweredMerges.length > 0 || lastMerge.failure !== undefined)
      : hasEndedIt;
  const isSelf = isSameAccount(by, identity.self);
  if (isSelf && by?.isBot) return "reeve";
  if (hasSent && (isSelf || !by || (by.isBot && record.queued))) return "reeve";
  return by ? (by.isBot ? "bot" : "person") : "unknown";
}
