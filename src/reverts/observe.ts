import { abilityOf, type Forge } from "../adapters/forge/port.ts";
import { isMaintainer } from "../domain/account.ts";
import type { Comment } from "../domain/comment.ts";
import { isVerdictName } from "../domain/own.ts";
import type { Check, PullRequest, PullSnapshot } from "../domain/pull.ts";
import { isForPullRequest } from "../domain/required-checks.ts";
import { SECOND } from "../engine/backoff.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { revertCommandsIn } from "../pulls/commands/revert.ts";
import { countedChecks, ranFor } from "../pulls/gate/ci.ts";
import { TESTS_A_BRANCH } from "../pulls/gate/target.ts";
import { pullRecord } from "../pulls/record.ts";
import { type WatchedMerge, watchedMerges } from "../pulls/watched-merges.ts";
import { breakagesIn, isPlainlyGreen, type Line, needsEarlier, type Tested } from "./blame.ts";
import { landingOf } from "./landing.ts";
import type { Landing } from "./record.ts";

/** How far from the merge the target's commits are read. */
const MOST = { later: 40, earlier: 20 };
const CHECKS_LAST = 10 * SECOND;

/** What the forge shows. */
export type Seen = {
  snapshot: PullSnapshot;
  /** Maintainers' commands since it ended. */
  orders: Comment[];
  landing: Landing | null | undefined;
  /** Read while it is watched. Null if the merge is no longer among the target's newest commits. */
  line: Line | null | undefined;
  /** Looked for only where one may be due. */
  revert: PullRequest | undefined;
};

/** The merges of one pass lie on the same few commits, so each commit's checks are read once for all of them. */
class TargetChecks {
  readonly #forge: Forge;
  readonly #read = new Map<string, { at: number; checks: Check[] }>();

  constructor(forge: Forge) {
    this.#forge = forge;
  }

  async refresh(): Promise<void> {
    this.#read.clear();
  }

  async on(commit: string, now: number): Promise<Check[]> {
    for (const [id, { at }] of this.#read) if (at + CHECKS_LAST < now) this.#read.delete(id);
    const read = this.#read.get(commit) ?? { at: now, checks: (await this.#forge.ci?.checks(commit)) ?? [] };
    this.#read.set(commit, read);
    return read.checks;
  }
}

export const forgetChecks = (repo: RepoContext) => repo.cache(TargetChecks).refresh();

/** `known` is the landing that an earlier look has worked out. */
export async function observe(repo: RepoContext, number: number, known: Seen["landing"]): Promise<Seen> {
  const { forge } = repo.wiring;
  const snapshot = await forge.pulls.snapshot(number);
  const orders = await ordersAmong(repo, number, snapshot.comments, snapshot.ending?.at);
  const merges = await watchedMerges(repo.wiring);
  const isWatched = merges.some((one) => one.number === number && !one.isOver);
  const seen = { snapshot, orders, landing: known, line: undefined, revert: undefined };
  if (snapshot.pull.state !== "merged" || !forge.reverts || (!isWatched && orders.length === 0)) return seen;
  const landing = known === undefined ? await readLanding(forge, snapshot, merges) : known;
  const line = isWatched ? landing && (await readLine(repo, snapshot, landing)) : undefined;
  const mayBeDue = orders.length > 0 || (line && breakagesIn(line).length > 0);
  return { ...seen, landing, line, revert: mayBeDue ? await forge.reverts.find(snapshot.pull) : undefined };
}

/** One that was given while the pull request was open has been refused, and does not come alive with the merge. */
export async function ordersAmong(
  repo: RepoContext,
  number: number,
  comments: Comment[],
  endedAt: string | undefined,
): Promise<Comment[]> {
  const { forge, now } = repo.wiring;
  const given = revertCommandsIn(comments, forge, now()).filter(
    ({ createdAt }) => endedAt !== undefined && Date.parse(createdAt) >= Date.parse(endedAt),
  );
  if (given.length === 0) return [];
  const { commands } = (await pullRecord(repo.wiring, number).load()).value;
  const orders: Comment[] = [];
  for (const comment of given) {
    const wasJudged = commands.some(({ id }) => id === comment.id);
    if (!wasJudged && isMaintainer(await repo.permission(comment.author))) orders.push(comment);
  }
  return orders;
}

async function readLanding(
  forge: Forge,
  { pull, ending }: PullSnapshot,
  merges: WatchedMerge[],
): Promise<Landing | null> {
  if (!ending?.commit) return null;
  const reverts = abilityOf(forge, "reverts");
  const messages = await reverts.messages(pull.number);
  const line = await reverts.line(ending.commit, Math.max(messages.length, 1));
  const others = merges.flatMap(({ number, commit }) => (number === pull.number ? [] : commit));
  return landingOf(line, messages, pull.head, others);
}

async function readLine(repo: RepoContext, snapshot: PullSnapshot, landing: Landing): Promise<Line | null> {
  const { forge, now } = repo.wiring;
  const reverts = abilityOf(forge, "reverts");
  const facts = { snapshot, policy: repo.setup.policy, identity: forge };
  const startedAt = now().getTime();
  const tested = async (commits: string[]) => {
    const all: Tested[] = [];
    for (const commit of commits) {
      const checks = countedChecks(await repo.cache(TargetChecks).on(commit, startedAt), facts).filter(
        (check) => ranFor(TESTS_A_BRANCH, check) && !isForPullRequest(check) && !isVerdictName(check.name),
      );
      all.push({ commit, checks });
    }
    return all;
  };
  const [own, ...earlier] = (await tested([landing.commit, landing.before])) as [Tested, Tested];
  if (isPlainlyGreen({ earlier, own, later: [] })) return { earlier, own, later: [] };

  const newest = await reverts.line(`refs/heads/${snapshot.pull.base}`, MOST.later + 1, landing.commit);
  if (newest.at(-1)?.id !== landing.commit) return null;
  const later = await tested(
    newest
      .map(({ id }) => id)
      .reverse()
      .slice(1),
  );
  const line = { earlier, own, later };
  // Each commit costs requests at every look, so no more are read than can tell something.
  if (!needsEarlier(line)) return line;
  for (const { id } of (await reverts.line(landing.before, MOST.earlier)).slice(1)) {
    earlier.push(...(await tested([id])));
    if (!needsEarlier(line)) break;
  }
  return line;
}
