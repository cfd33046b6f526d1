import { abilityOf, type Forge, type Wording } from "../adapters/forge/port.ts";
import type { Change } from "../domain/change.ts";
import { UsageError } from "../domain/errors.ts";
import type { PullSnapshot } from "../domain/pull.ts";
import { asOf, wordingTime } from "./moment.ts";
import type { PastPull } from "./past.ts";

/** With its title and description as they stood. */
export type WordedPull = PastPull & { wording: Wording };

const timesOf = ({ since, endedAt }: PastPull) => ({ at: wordingTime(since, endedAt), endedAt });

export async function withWording(forge: Forge, past: PastPull): Promise<WordedPull> {
  const { number } = past.snapshot.pull;
  return {
    ...past,
    wording: await abilityOf(forge, "history").wording({ kind: "pull", number, ...timesOf(past) }),
  };
}

/** What the gate is shown. */
export function beforeTheEnd({ snapshot, endedAt, wording: { title, body = "" } }: WordedPull): PullSnapshot {
  return asOf({ ...snapshot, pull: { ...snapshot.pull, title, body } }, endedAt);
}

/** What the review is shown. A check's summary can be rewritten after the end, so there are none. */
export function forTheReviewer(snapshot: PullSnapshot): PullSnapshot {
  return { ...snapshot, comments: [], reviews: [], threads: [], checks: [] };
}

export async function changeAsItStood(forge: Forge, { snapshot, wording }: WordedPull): Promise<Change> {
  return { ...(await forge.pulls.change(snapshot.pull)), title: wording.title, description: wording.body };
}

/** A forge whose issues are as they stood while the pull request was open. */
export function forgeAsItStood(forge: Forge, past: PastPull): Forge {
  const times = timesOf(past);
  const { issues } = forge;
  if (!issues) return forge;
  const snapshot: typeof issues.snapshot = async (number) => {
    const { issue } = await issues.snapshot(number);
    if (Date.parse(issue.createdAt) > Date.parse(times.at))
      throw new UsageError({ place: `#${number}`, problem: "it was opened later", cure: "Do without it." });
    const { title, body = "" } = await abilityOf(forge, "history").wording({
      kind: "issue",
      number,
      ...times,
    });
    return {
      issue: { ...issue, title, body, state: "open", labels: [], commentCount: 0, updatedAt: times.at },
      comments: [],
      reopenedBy: [],
      closedBy: undefined,
    };
  };
  return { ...forge, issues: { ...issues, snapshot } };
}
