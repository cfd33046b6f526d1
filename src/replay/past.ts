import { abilityOf, type EndedPull, type Forge, type LandedCommit } from "../adapters/forge/port.ts";
import { isRateLimit, messageOf, ServiceError, UsageError } from "../domain/errors.ts";
import { type PullSnapshot, slugOf } from "../domain/pull.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { may } from "../policy/abilities.ts";
import { allowsBranch } from "../policy/branches.ts";
import type { Policy } from "../policy/schema.ts";
import { pullRecord } from "../pulls/record.ts";
import type { Mask } from "../text/secrets.ts";
import { count } from "../text/words.ts";
import { type Revert, revertsIn, undoingsOf } from "../trust/reverts.ts";
import { outcomeOf } from "./item.ts";
import { MAX_ITEMS } from "./limits.ts";
import { isEndedByReeve } from "./own-ending.ts";

/** The newest `last` of the pull requests that ended from `since` and before `until`. */
export type Period = { last: number; since?: Date; until?: Date };

/** `snapshot` is today's, and says how it ended. `since`: when it first stood with its last head. */
export type PastPull = { snapshot: PullSnapshot; since: string; endedAt: string; isOwnEnding: boolean };

type Reading<T> = {
  period: Period;
  onRead(done: number, total: number): void;
  /** Adds what one kind of replay needs. Undefined leaves the pull request out. */
  complete(pull: PastPull): Promise<T | undefined>;
};

const COMMITS_READ = [100, 1_000, 10_000];

/** A fault of one pull request or branch, after which the others can still be read. */
export function isLocalFault(error: unknown): boolean {
  return error instanceof UsageError || (error instanceof ServiceError && !isRateLimit(error));
}

/** Oldest first, with every revert since the first of them ended. */
export async function readPast<T extends PastPull>(wiring: Wiring, reading: Reading<T>) {
  const { forge, mask } = wiring;
  const { chosen, later } = await choose(forge, reading.period);
  const pulls: T[] = [];
  const notes: string[] = [];
  for (const [index, { number }] of chosen.toReversed().entries()) {
    try {
      const past = await readPull(wiring, number);
      const pull = past && (await reading.complete(past));
      if (pull) pulls.push(pull);
    } catch (error) {
      if (!isLocalFault(error)) throw error;
      notes.push(`Pull request ${number} could not be read, and is left out: ${messageOf(error)}`);
    }
    reading.onRead(index + 1, chosen.length);
  }
  const hasGaps = notes.length > 0;
  if (chosen.length === MAX_ITEMS)
    notes.push(`A replay takes the last ${count(MAX_ITEMS, "pull request")} at most.`);

  const slug = slugOf(forge.repository);
  const reverts = [...later, ...chosen]
    .filter(({ isMerged }) => isMerged)
    .flatMap(({ number, title, body, endedAt, commit }) =>
      revertsIn(`${title}\n\n${body}`, slug, endedAt, { number, commit }, forge.pullSign),
    );
  for (const [branch, since] of branchesOf(pulls, forge)) {
    const { commits, gap } = await commitsSince(forge, branch, since);
    reverts.push(
      ...commits.flatMap(({ id, message, at }) =>
        revertsIn(message, slug, at, { commit: id }, forge.pullSign),
      ),
    );
    if (gap) notes.push(`A revert that was pushed straight to ${branch} may be missed: ${gap}`);
  }
  return { pulls, reverts, notes, hasGaps, describe: describer(reverts, mask) };
}

async function choose(forge: Pick<Forge, "host" | "history">, { last, since, until }: Period) {
  const chosen: EndedPull[] = [];
  const later: EndedPull[] = [];
  for await (const pull of abilityOf(forge, "history").endedPulls()) {
    const endedAt = new Date(pull.endedAt);
    if (since && endedAt < since) break;
    (until && endedAt >= until ? later : chosen).push(pull);
    if (chosen.length === last) break;
  }
  return { chosen, later };
}

/** Undefined if it has been reopened meanwhile. */
async function readPull(wiring: Wiring, number: number): Promise<PastPull | undefined> {
  const { forge } = wiring;
  const snapshot = await forge.pulls.snapshot(number);
  const { pull, ending } = snapshot;
  if (!ending) return undefined;
  const since = lastHeadSince(pull.createdAt, await abilityOf(forge, "history").headTime(pull), ending.at);
  const { value: record } = await pullRecord(wiring, number).load();
  return { snapshot, since, endedAt: ending.at, isOwnEnding: isEndedByReeve(snapshot, record, forge.self) };
}

/** When a pull request first stood with its last head. A commit's date can be anything. */
export function lastHeadSince(createdAt: string, headTime: string | undefined, endedAt: string): string {
  const isSound = headTime !== undefined && Date.parse(headTime) < Date.parse(endedAt);
  return isSound && Date.parse(headTime) > Date.parse(createdAt) ? headTime : createdAt;
}

/** Where the merged ones landed, and the default branch, each with the time of the first merge. */
function branchesOf(pulls: PastPull[], { repository }: Forge): Map<string, string> {
  const merged = pulls.filter(({ snapshot }) => snapshot.pull.state === "merged");
  return new Map(
    merged.toReversed().flatMap(({ snapshot, endedAt }) => [
      [snapshot.pull.base, endedAt],
      [repository.defaultBranch, endedAt],
    ]),
  );
}

async function commitsSince(forge: Pick<Forge, "files">, branch: string, since: string) {
  let commits: LandedCommit[] = [];
  try {
    for (const limit of COMMITS_READ) {
      commits = await forge.files.commits(branch, limit);
      const oldest = commits.at(limit - 1);
      if (!oldest || Date.parse(oldest.at) < Date.parse(since)) return { commits };
    }
    return { commits, gap: `only its last ${count(commits.length, "commit")} were read.` };
  } catch (error) {
    if (!isLocalFault(error)) throw error;
    return { commits, gap: "its commits could not be read. It may have been deleted." };
  }
}

/** Gives the fields of an item that say what it is, and what people did with it. */
function describer(reverts: Revert[], mask: Mask) {
  const undoingOf = undoingsOf(reverts);
  return async ({ snapshot, endedAt, isOwnEnding }: PastPull) => {
    const { number, title, url, author } = snapshot.pull;
    const isReverted = undoingOf({ number, commit: snapshot.ending?.commit }) === "reverted";
    return {
      id: String(number),
      title: await mask(title),
      url,
      author: author?.login ?? null,
      endedAt,
      outcome: outcomeOf(snapshot, isReverted),
      ...(isOwnEnding && !isReverted && { endedByReeve: true as const }),
    };
  };
}

/** Outside `autonomous` the loop recommends a merge into any branch, and so does a replay. */
export function branchNotes(pulls: PastPull[], policy: Policy): string[] {
  const bases = new Set(pulls.map(({ snapshot }) => snapshot.pull.base));
  const barred = [...bases].filter((base) => !allowsBranch(policy, base));
  if (barred.length === 0 || may(policy, "merge")) return [];
  return [`To merge by itself, Reeve would also need ${barred.join(", ")} named in \`merge.branches\`.`];
}
