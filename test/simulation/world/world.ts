import type { Account } from "../../../src/domain/account.ts";
import type { Comment } from "../../../src/domain/comment.ts";
import type { Review } from "../../../src/domain/pull.ts";
import { Dice } from "../dice.ts";
import { Journal } from "../journal.ts";
import { Scheduler } from "../scheduler.ts";
import { drawSettings, type Settings } from "../settings.ts";
import type { Commit, Issue, Item, Pull } from "./items.ts";

export const DEFAULT_BRANCH = "develop";
export const BRANCHES = [DEFAULT_BRANCH, "release"];

/** What is true in one history: the repository, and all that people have done in it. */
export class World {
  readonly dice: Dice;
  readonly clock = new Scheduler(Date.UTC(2030, 0, 1, 6));
  readonly journal: Journal;
  readonly settings: Settings;
  readonly items: Item[] = [];
  readonly commits = new Map<string, Commit>();
  readonly tips: Record<string, string> = {};
  isAutonomous = true;
  /** While it lasts, people act and things fail. */
  isStormy = true;
  /** The storm is over, and so is all that it began. */
  isCalm = false;
  limitedUntil = 0;
  /** Is told of each change that the forge would send a delivery for. */
  announce: (item: Item) => void = () => {};
  #step = 0;

  constructor(seed: number, isTraced: boolean) {
    this.dice = new Dice(seed);
    this.journal = new Journal(this.clock, isTraced);
    this.settings = drawSettings(this.dice);
    for (const branch of BRANCHES) this.moveTip(branch);
  }

  get pulls(): Pull[] {
    return this.items.filter((item) => item.kind === "pull");
  }

  get issues(): Issue[] {
    return this.items.filter((item) => item.kind === "issue");
  }

  /** Orders all that happens, and gives things their ids. */
  step(): number {
    return ++this.#step;
  }

  time(): string {
    return new Date(this.clock.now).toISOString();
  }

  commitId(): string {
    return `c${String(this.step()).padStart(6, "0")}`.padEnd(40, "f");
  }

  moveTip(branch: string): void {
    this.tips[branch] = this.commitId();
  }

  /** Forges count this in whole seconds. */
  touch(item: Item): void {
    item.updatedAt = `${this.time().slice(0, 19)}Z`;
  }

  newComment(author: Account, body: string): Comment {
    const id = String(this.step());
    return { id, author, body, createdAt: this.time(), editedAt: null, hidden: false, url: "" };
  }

  comment(item: Item, author: Account, body: string): void {
    item.comments = [...item.comments, this.newComment(author, body)];
    this.touch(item);
  }

  review(pull: Pull, author: Account, state: Review["state"], body = "", commit = pull.head.id): void {
    const { createdAt, ...written } = this.newComment(author, body);
    pull.reviews = [...pull.reviews, { ...written, state, commit, submittedAt: createdAt }];
    this.touch(pull);
  }

  close(item: Item, by: Account): void {
    item.state = "closed";
    item.ending = { at: this.time(), by };
    this.touch(item);
  }

  merge(pull: Pull, by: Account): void {
    this.moveTip(pull.base);
    pull.state = "merged";
    pull.ending = { at: this.time(), by, commit: this.tips[pull.base] };
    this.touch(pull);
  }

  reopen(item: Item, by: Account): void {
    item.state = "open";
    item.ending = undefined;
    item.reopenedBy = [...item.reopenedBy, by];
    this.touch(item);
  }
}
