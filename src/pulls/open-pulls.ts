import { MOST_RECENTLY_UPDATED, type Pulls, type UpdatedPull } from "../adapters/forge/port.ts";
import { comesFrom, type PullRequest } from "../domain/pull.ts";
import { SECOND } from "../engine/backoff.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { isLasting } from "./stack.ts";

/** Forges count in whole seconds, and an update may show a moment after its time. */
const OVERLAP = 2 * SECOND;

type Source = { pulls: Pick<Pulls, "listOpen" | "recentlyUpdated"> };

const timeOf = ({ updatedAt }: { updatedAt: string }) => Date.parse(updatedAt);

/** A repository's open pull requests, kept current at a cost that does not grow with their number. */
export class OpenPulls {
  readonly #forge: Source;
  readonly #byNumber = new Map<number, PullRequest>();
  readonly #byHead = new Map<string, Map<number, PullRequest>>();
  /** Known ones that the last listing lacked. */
  #missed = new Set<number>();
  /** Every update before this time, by the forge's clock, has been taken in. */
  #currentAt = Number.NEGATIVE_INFINITY;
  #isListed = false;
  #lastRead: Promise<unknown> = Promise.resolve();
  #nextCatchUp: Promise<void> | undefined;

  constructor(forge: Source) {
    this.#forge = forge;
  }

  get isListed(): boolean {
    return this.#isListed;
  }

  get(number: number): PullRequest | undefined {
    return this.#byNumber.get(number);
  }

  at(head: string): PullRequest[] {
    return [...(this.#byHead.get(head)?.values() ?? [])].sort((one, other) => one.number - other.number);
  }

  /** Takes in a fresher look at a pull request, and gives the other open ones that have its head. */
  sameHeadAs(pull: PullRequest): PullRequest[] {
    this.note(pull);
    return this.at(pull.head).filter(({ number }) => number !== pull.number);
  }

  into(branch: string): PullRequest[] {
    return [...this.#byNumber.values()].filter(({ base }) => base === branch);
  }

  find(matches: (pull: PullRequest) => boolean): PullRequest | undefined {
    return [...this.#byNumber.values()].find(matches);
  }

  /** Reads them all. */
  list(): Promise<PullRequest[]> {
    return this.#serially(() => this.#list());
  }

  /** Takes in all that happened before the call. Callers that wait together share one read. */
  catchUp(): Promise<void> {
    this.#nextCatchUp ??= this.#serially(() => {
      this.#nextCatchUp = undefined;
      return this.#catchUp();
    });
    return this.#nextCatchUp;
  }

  async refresh(): Promise<void> {
    if (this.#isListed) await this.catchUp();
  }

  /** Takes in a look at one pull request, unless a later one is known. */
  note(pull: PullRequest): void {
    this.#take({ ...pull, open: pull.state === "open" ? pull : undefined });
  }

  /** One at a time, or a slow read could undo a later one. */
  #serially<T>(read: () => Promise<T>): Promise<T> {
    const result = this.#lastRead.then(read);
    this.#lastRead = result.catch(() => undefined);
    return result;
  }

  async #catchUp(): Promise<void> {
    // So few are listed in one request anyway.
    const recent =
      this.#byNumber.size > MOST_RECENTLY_UPDATED && (await this.#forge.pulls.recentlyUpdated?.());
    if (!recent) return void (await this.#list());
    const times = recent.map(timeOf);
    for (const update of recent) this.#take(update);
    const leavesNoGap = Math.min(...times) < this.#currentAt - OVERLAP;
    if (!leavesNoGap) await this.#list();
    this.#currentAt = Math.max(this.#currentAt, ...times);
  }

  async #list(): Promise<PullRequest[]> {
    const pulls = await this.#forge.pulls.listOpen();
    const listed = new Set(pulls.map(({ number }) => number));
    const absent = [...this.#byNumber.keys()].filter((number) => !listed.has(number));
    // One that ends while the pages are read pulls another back onto a page that has been read.
    const mayHaveSlipped = pulls.length > MOST_RECENTLY_UPDATED;
    this.#missed = new Set(absent.filter((number) => mayHaveSlipped && !this.#missed.has(number)));
    for (const number of absent) if (!this.#missed.has(number)) this.#remove(number);
    for (const pull of pulls) this.#put(pull);
    this.#isListed = true;
    return pulls;
  }

  #take(update: UpdatedPull): void {
    const { number, open } = update;
    const known = this.#byNumber.get(number);
    if (known && timeOf(known) > timeOf(update)) return;
    if (open) this.#put(open);
    else this.#remove(number);
  }

  #put(pull: PullRequest): void {
    this.#remove(pull.number);
    this.#byNumber.set(pull.number, pull);
    this.#byHead.set(pull.head, (this.#byHead.get(pull.head) ?? new Map()).set(pull.number, pull));
  }

  #remove(number: number): void {
    const head = this.#byNumber.get(number)?.head;
    if (head === undefined) return;
    this.#byNumber.delete(number);
    this.#byHead.get(head)?.delete(number);
    if (this.#byHead.get(head)?.size === 0) this.#byHead.delete(head);
  }
}

export const openPullsOf = (repo: RepoContext) => repo.cache(OpenPulls);

/** The open pull request that this one is stacked on. A release from a lasting branch is no stack. */
export function stackedOn(repo: RepoContext, { base }: PullRequest): PullRequest | undefined {
  const { repository } = repo.wiring.forge;
  if (isLasting(base, repository, repo.setup.policy)) return undefined;
  return openPullsOf(repo).find((pull) => pull.headBranch === base && comesFrom(pull, repository));
}
