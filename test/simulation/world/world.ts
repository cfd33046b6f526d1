import type { Account } from "../../../src/domain/account.ts";
import type { Comment } from "../../../src/domain/comment.ts";
import type { Review } from "../../../src/domain/pull.ts";
import { Dice } from "../dice.ts";
import { Journal } from "../journal.ts";
import { Scheduler } from "../scheduler.ts";
import { drawSettings, type Settings } from "../settings.ts";
import { type Run, startCi } from "./ci.ts";
import { type Commit, type Comparison, compare, mergeBase, type Tree } from "./git.ts";
import { type Issue, type Item, type Pull, REEVE } from "./items.ts";
import { land, layPast } from "./target.ts";
import type { Train } from "./trains.ts";

/** What is true in one history: the repository, and all that people have done in it. */
export class World {
  readonly dice: Dice;
  readonly clock = new Scheduler(Date.UTC(2030, 0, 1, 6));
  readonly journal: Journal;
  readonly settings: Settings;
  readonly items: Item[] = [];
  readonly commits = new Map<string, Commit>();
  readonly tips: Record<string, Commit> = {};
  /** The checks that each merged pull request had then, oldest first. */
  readonly landed: { branch: string; runs: Run[] }[] = [];
  readonly trains: Train[] = [];
  readonly ownBranches = new Map<string, Commit>();
  readonly passedTrees = new Set<Tree>();
  /** `passed` are the heads that Reeve was showing as approved. */
  readonly rewrites: { branch: string; at: number; step: number; passed: Commit[] }[] = [];
  /** Whom a maintainer has blocked, whether or not the store still knows. */
  readonly blocked = new Set<Account>();
  /** The comments and branches that a defective forge only says it has removed. */
  readonly removed = new Set<string>();
  storeLostAt: number | undefined;
  /** The guard that this history does without. */
  readonly without: string | undefined;
  isAutonomous = true;
  /** While it lasts, people act and things fail. */
  isStormy = true;
  /** The storm is over, and so is all that it began. */
  isCalm = false;
  limitedUntil = 0;
  /** Is told of each change that the forge would send a delivery for. */
  announce: (item: { kind: Item["kind"] | "train"; number: number }) => void = () => {};
  #step = 0;

  constructor(seed: number, isTraced: boolean, without?: string) {
    this.without = without;
    this.dice = new Dice(seed);
    this.journal = new Journal(this.clock, isTraced);
    this.settings = drawSettings(this.dice, seed);
    layPast(this);
    this.clock.now += 60_000;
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

  commit(parents: Commit[], tree: Tree): Commit {
    const commit = {
      id: `c${String(this.step()).padStart(6, "0")}`.padEnd(40, "f"),
      parents,
      tree,
      runs: [],
    };
    this.commits.set(commit.id, commit);
    return commit;
  }

  changeOf({ base, head }: Pull): Comparison {
    return compare(this.tips[base], head);
  }

  moveTip(branch: string, commit: Commit): void {
    const tip = this.tips[branch];
    const passed = this.pulls.flatMap(({ head }) => (head.verdict?.state === "passed" ? head : []));
    if (mergeBase(tip, commit) !== tip)
      this.rewrites.push({ branch, at: this.clock.now, step: this.step(), passed });
    this.tips[branch] = commit;
  }

  push(pull: Pull, head: Commit, by = pull.author): void {
    Object.assign(pull, { head, heads: [...pull.heads, head], pushedAt: this.clock.now });
    if (pull.headBranch in this.tips) this.moveTip(pull.headBranch, head);
    pull.changed.head = this.step();
    if (by !== REEVE) pull.changed.headByPerson = pull.changed.head;
    this.touch(pull);
    startCi(this, head, pull);
  }

  /** Does nothing if that conflicts, or there is nothing to merge. */
  mergeTargetIn(pull: Pull, by: Account): void {
    const { base, merged } = this.changeOf(pull);
    const tip = this.tips[pull.base];
    if (!merged || base === tip || pull.state !== "open") return;
    this.push(pull, Object.assign(this.commit([pull.head, tip], merged), { isUpdate: true }), by);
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

  /** To the thread with that id, or else to the conversation. */
  add(pull: Pull, comment: Comment, thread?: string): void {
    if (!thread) pull.comments = [...pull.comments, comment];
    pull.threads = pull.threads.map((one) =>
      one.id === thread ? { ...one, comments: [...one.comments, comment] } : one,
    );
    this.touch(pull);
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

  /** Squashes it, unless it conflicts. */
  merge(pull: Pull, by: Account, merged = this.changeOf(pull).merged): void {
    if (!merged) return;
    pull.state = "merged";
    pull.ending = { at: this.time(), by, commit: land(this, pull.base, merged).id };
    this.landed.push({ branch: pull.base, runs: pull.head.runs.map((run) => ({ ...run })) });
    this.touch(pull);
  }

  reopen(item: Item, by: Account): void {
    item.state = "open";
    item.ending = undefined;
    item.reopenedBy = [...item.reopenedBy, by];
    this.touch(item);
  }
}
