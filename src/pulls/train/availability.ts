// When pull requests go one at a time although the policy asks for trains.
import type { Forge } from "../../adapters/forge/port.ts";
import { DAY } from "../../engine/backoff.ts";
import type { Policy } from "../../policy/schema.ts";
import { digest } from "../../text/digest.ts";
import type { Line } from "./record.ts";

export const MUST_BE_UP_TO_DATE =
  "Branch protection wants every branch up to date, so the first merge of a train would hold up the rest.";

const settingsOf = ({ merge }: Policy) => digest([merge.train, merge.ignoreChecks]);

/** Why no target has trains. */
export function whyNoTrains(
  { merge }: Policy,
  { branches, startsCi }: Pick<Forge, "branches" | "startsCi">,
): string | undefined {
  if (!branches) return "Reeve cannot build a train's branch on this forge.";
  if (!startsCi) return "A push with a job's token starts no CI, so nothing would test a train.";
  return merge.noCi ? "`merge.noCi` says that there is no CI to test a train." : undefined;
}

/** Why this target has none for now. */
export function whyClosed({ closed }: Line, policy: Policy, now: Date): string | undefined {
  return closed && closed.until > now.getTime() && closed.settings === settingsOf(policy)
    ? closed.why
    : undefined;
}

export function closedFor(why: string, policy: Policy, now: Date): Line["closed"] {
  return { why, until: now.getTime() + DAY, settings: settingsOf(policy) };
}
