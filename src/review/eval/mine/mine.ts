import { pathsOf } from "../../../domain/diff.ts";
import { ServiceError } from "../../../domain/errors.ts";
import type { History, PastCommit } from "../../../domain/history.ts";
import { groupBy } from "../../../text/group-by.ts";
import type { Place } from "../labels.ts";
import { isFix, isRevert } from "./mentions.ts";
import { isProgram, placesMended, type Read } from "./place.ts";
import { type Claim, suspectsIn } from "./suspects.ts";

/** How many cases of each kind are wanted, how large one may be, and how long a clean one has stood. */
export type Wanted = { bugs: number; clean: number; maxLines: number; cleanDays: number };

export type MinedBug = Claim & { place: Place | undefined };
export type MinedCase = { commit: PastCommit; bugs: MinedBug[] };

/** Why a commit that was blamed is no case. */
type LeftOut = "tooLarge" | "noProgram" | "notBorneOut" | "unreadable";

const DAY_MS = 86_400_000;
const MOST_BUGS_IN_A_CASE = 3;
/** A change in files that are mended more often than this is not known to be clean. */
const MOST_LATER_FIXES = 20;
/** So that a history with no clean change is not read to its end. */
const TRIES_FOR_EACH_CLEAN = 50;

/** The newest faulty and clean changes among `commits`, which are newest first. Doubtful ones only fill up. */
export async function mineCases(history: History, commits: PastCommit[], wanted: Wanted) {
  const { claims, named } = suspectsIn(commits, await history.slugs());
  const miner = new Miner(history, wanted);
  const suspects = groupBy(claims, ({ culprit }) => culprit);
  const faulty: MinedCase[] = [];
  const leftOut: Record<LeftOut, number> = { tooLarge: 0, noProgram: 0, notBorneOut: 0, unreadable: 0 };
  const isSure = (commit: PastCommit) => Number(suspects.get(commit)?.some(({ doubt }) => !doubt));
  const blamed = commits
    .filter((commit) => suspects.has(commit))
    .sort((one, other) => isSure(other) - isSure(one));
  for (const commit of blamed) {
    if (faulty.length === wanted.bugs) break;
    const bugs = await orUnreadable(miner.bugsOf(commit, suspects.get(commit) ?? []));
    if (typeof bugs === "string") leftOut[bugs]++;
    else faulty.push({ commit, bugs });
  }

  const byId = new Map(commits.map((commit) => [commit.id, commit]));
  const [tip] = commits;
  const clean: MinedCase[] = [];
  // Age is counted up to the newest commit: a clone that is a year stale has not seen that year's fixes.
  const isOld = ({ at }: PastCommit) =>
    Date.parse(tip?.at ?? "") - Date.parse(at) >= wanted.cleanDays * DAY_MS;
  const candidates = [...firstParents(tip, byId)].filter((one) => isOld(one) && !named.has(one.id));
  for (const commit of candidates.slice(0, wanted.clean * TRIES_FOR_EACH_CLEAN)) {
    if (!tip || clean.length === wanted.clean) break;
    const isClean = await orUnreadable(miner.isClean(commit, { tip, byId, named }));
    if (isClean === true) clean.push({ commit, bugs: [] });
  }
  return { faulty, clean, blamed: suspects.size, leftOut };
}

function* firstParents(tip: PastCommit | undefined, byId: Map<string, PastCommit>) {
  for (let commit = tip; commit; commit = byId.get(commit.parents[0] ?? "")) yield commit;
}

/** A partial clone lacks the files of most commits. */
function orUnreadable<T>(work: Promise<T>): Promise<T | "unreadable"> {
  return work.catch((error) => {
    if (error instanceof ServiceError) return "unreadable" as const;
    throw error;
  });
}

type Later = { tip: PastCommit; byId: Map<string, PastCommit>; named: Set<string> };

/** Holds what messages say against what the commits changed. */
class Miner {
  readonly #history: History;
  readonly #wanted: Wanted;

  constructor(history: History, wanted: Wanted) {
    this.#history = history;
    this.#wanted = wanted;
  }

  async bugsOf(commit: PastCommit, claims: Claim[]): Promise<MinedBug[] | LeftOut> {
    const culprit = await this.#read(commit);
    if (typeof culprit === "string") return culprit;
    const bugs: MinedBug[] = [];
    const sure = claims.filter(({ doubt }) => !doubt);
    // Oldest first, so that a fix comes before the merge that repeats its words.
    for (const claim of (sure.length > 0 ? sure : claims).toReversed()) {
      if (bugs.length === MOST_BUGS_IN_A_CASE) break;
      const bug = await this.#borneOut(claim, culprit);
      if (bug && !bugs.some((known) => mayBeSame(known, bug))) bugs.push(bug);
    }
    return bugs.length > 0 ? bugs : "notBorneOut";
  }

  async #borneOut(claim: Claim, culprit: Read): Promise<MinedBug | undefined> {
    const fix = await this.#read(claim.fix);
    if (typeof fix === "string") return undefined;
    if (!(await this.#history.isAncestor({ base: culprit.head, head: fix.base }))) return undefined;
    const [place, another] = await placesMended(this.#history, culprit, fix);
    if (claim.blame === "fault") return { ...claim, place };
    if (claim.blame === "maybe") return place && { ...claim, place };
    const paths = new Set(culprit.files.flatMap(pathsOf));
    if (!place && !fix.files.flatMap(pathsOf).some((path) => paths.has(path))) return undefined;
    // A revert takes out the sound parts too, so it shows the place only of a change that has one.
    return { ...claim, place: another ? undefined : place };
  }

  /** Most fixes name no culprit, so a change whose lines were soon mended does not count as clean. */
  async isClean(commit: PastCommit, { tip, byId, named }: Later): Promise<boolean> {
    const change = isRevert(commit.message) ? "noProgram" : await this.#read(commit);
    if (typeof change === "string") return false;
    if (commit.parents.length > 1 && (await this.#history.within(change)).some((id) => named.has(id)))
      return false;
    const until = Date.parse(commit.at) + Math.max(this.#wanted.cleanDays, 1) * DAY_MS;
    const paths = change.files.map(({ path }) => path);
    const fixes = (await this.#history.within({ base: commit.id, head: tip.id }, paths))
      .flatMap((id) => byId.get(id) ?? [])
      .filter(({ at, message }) => Date.parse(at) <= until && (isFix(message) || isRevert(message)));
    if (fixes.length > MOST_LATER_FIXES) return false;
    for (const later of fixes) {
      const fix = await this.#read(later);
      if (typeof fix === "string") continue;
      const files = fix.files.filter((file) => pathsOf(file).some((path) => paths.includes(path)));
      if ((await placesMended(this.#history, change, { ...fix, files })).length > 0) return false;
    }
    return true;
  }

  async #read({ id: head, parents: [base] }: PastCommit): Promise<Read | LeftOut> {
    // The oldest commit of a shallow clone seems to add every file.
    if (base === undefined) return "unreadable";
    const all = await this.#history.files({ base, head }, this.#wanted.maxLines);
    if (!all) return "tooLarge";
    const files = all.filter(({ path, hunks }) => isProgram(path) && hunks.length > 0);
    return files.length > 0 ? { base, head, files } : "noProgram";
  }
}

/** Two fixes count as two bugs only where they are known to lie apart. */
function mayBeSame({ place: one }: MinedBug, { place: other }: MinedBug): boolean {
  return !one || !other || (one.path === other.path && one.first <= other.last && other.first <= one.last);
}
