import type { Forge, ItemAddress } from "../adapters/forge/port.ts";
import type { Comment } from "../domain/comment.ts";
import { isRateLimit, ServiceError } from "../domain/errors.ts";
import { type Candidate, unlessGone } from "../engine/handler.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { receiptOf } from "./obey.ts";
import { type GivenOrder, isRecent, lessonCommandsIn } from "./orders.ts";
import { lessonsRecord, NO_LESSONS } from "./record.ts";

/** One page on GitHub. */
const MOST_COMMENTS = 100;

/** Makes a candidate of an item that is none otherwise, if one of its orders is still to be answered. */
export async function ifUnanswered(
  repo: RepoContext,
  { number, title }: Pick<Candidate, "number" | "title">,
  orders: GivenOrder[],
): Promise<Candidate | undefined> {
  if (orders.length === 0) return undefined;
  // A document that cannot be read is for the item's own job to report.
  const known = (await lessonsRecord(repo.wiring).load().catch(unlessGone))?.value ?? NO_LESSONS;
  const order = orders.findLast((one) => !receiptOf(known, one)?.isAnswered);
  return order && { number, title, fingerprint: order.id };
}

/** The repository's newest comments. A sweep reads them for its pull requests, and all that follows uses the same reading. */
export class NewestComments {
  readonly #forge: Forge;
  #read: (Comment & { item: ItemAddress })[] = [];

  constructor(forge: Forge) {
    this.#forge = forge;
  }

  async refresh(): Promise<void> {}

  async of(kind: ItemAddress["kind"], now: Date) {
    if (kind === "pull") this.#read = await this.#readNow(now).catch(leaveToNextSweep);
    return this.on(kind);
  }

  /** As the sweep has read them. */
  on(kind: ItemAddress["kind"]) {
    return this.#read.filter(({ item }) => item.kind === kind);
  }

  async #readNow(now: Date) {
    const read = [];
    for await (const comment of this.#forge.comments.recent()) {
      if (!isRecent(comment.createdAt, now)) break;
      read.push({ ...comment, editedAt: null, hidden: false, url: "" });
      if (read.length === MOST_COMMENTS) break;
    }
    return read;
  }
}

/** A lesson can wait, and must not keep the open items from being looked at. */
function leaveToNextSweep(error: unknown): [] {
  if (!(error instanceof ServiceError) || isRateLimit(error)) throw error;
  return [];
}

/** The items beside `listed` that owe an answer about lessons. No listing shows a comment on one that has ended. */
export async function unlistedWithOrders(
  repo: RepoContext,
  kind: ItemAddress["kind"],
  listed: Candidate[],
): Promise<Candidate[]> {
  const numbers = new Set(listed.map(({ number }) => number));
  const found: Candidate[] = [];
  for (const comment of await repo.cache(NewestComments).of(kind, repo.wiring.now())) {
    const { number } = comment.item;
    if (numbers.has(number)) continue;
    const orders = (await lessonCommandsIn(repo, comment.item, [comment])).map(({ order }) => order);
    const candidate = await ifUnanswered(repo, { number, title: "A command about lessons" }, orders);
    if (!candidate) continue;
    numbers.add(number);
    // The list of comments may hold those on a confidential issue.
    if (kind === "issue" && !(await repo.wiring.forge.issues?.snapshot(number).catch(unlessGone))) continue;
    found.push(candidate);
  }
  return found;
}
