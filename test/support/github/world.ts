import { Clock } from "./clock.ts";
import { type Commit, Git } from "./git.ts";
import {
  type App,
  type Caller,
  type CheckRun,
  type Comment,
  type Issue,
  type Item,
  isPull,
  itemsOf,
  type Label,
  type Pull,
  type Repository,
  type Review,
  type Status,
  sameName,
  slugOf,
  type Thread,
  tipOf,
  type User,
} from "./state.ts";

type NewPull = Pick<Pull, "author" | "title" | "body" | "draft" | "base" | "headBranch"> & {
  from: Repository;
};

type NewThread = { path: string; line: number; side?: Thread["side"]; body: string };

/** Everything the fake knows, and the acts that change it, whether a person or a request does them. */
export class World {
  readonly clock = new Clock();
  readonly git = new Git(this.clock);
  readonly users: User[] = [];
  readonly apps: App[] = [];
  readonly repositories: Repository[] = [];
  readonly tokens = new Map<string, Caller>();
  /** GraphQL fields that are refused, as `Type.field`. */
  readonly forbidden = new Set<string>();
  /** The members of the teams that callers can see, by `org/team`. */
  readonly teams = new Map<string, User[]>();
  /** GraphQL fields of a pull request that this server is too old to have. */
  readonly unknownFields = new Set<string>();
  /** Permissions, such as `contents`, that no token may write with. */
  readonly withheld = new Set<string>();
  /** GitHub's caps. A test may lower them. */
  readonly limits = {
    diffFiles: 300,
    diffLines: 20_000,
    listedFiles: 3_000,
    patchBytes: 100_000,
    treeEntries: 100_000,
  };
  webUrl = "https://github.test";
  /** Where archives are served, which on GitHub is another origin. */
  downloadUrl = "https://codeload.github.test";
  #lastId = 1000;

  nextId(): number {
    return ++this.#lastId;
  }

  /** Finds the account, or makes it. */
  user(login: string): User {
    const known = this.users.find((user) => sameName(user.login, login));
    return known ?? added(this.users, { id: this.nextId(), login, isBot: login.endsWith("[bot]") });
  }

  /** Finds the App, or makes it. */
  app(slug: string): App {
    const known = this.apps.find((app) => app.slug === slug);
    return known ?? added(this.apps, { id: this.nextId(), slug, bot: this.user(`${slug}[bot]`) });
  }

  findRepository(slug: string): Repository | undefined {
    return this.repositories.find((repository) => sameName(slugOf(repository), slug));
  }

  createRepository(owner: User, name: string): Repository {
    return added(this.repositories, {
      id: this.nextId(),
      owner,
      name,
      defaultBranch: "main",
      branches: new Map(),
      refs: new Map(),
      protections: new Map(),
      access: new Map([[owner, "admin"]]),
      mergeMethods: ["merge", "squash", "rebase"],
      labels: [],
      pulls: [],
      issues: [],
      statuses: [],
      runs: [],
      activity: [],
      variables: new Map(),
      secrets: new Map(),
      rulesets: [],
    });
  }

  /** Moves a branch, and with it the open pull requests that come from it. */
  push(repository: Repository, branch: string, commit: Commit, { force = false } = {}): void {
    const before = repository.branches.get(branch)?.sha;
    const type = before ? (force ? "force_push" : "push") : "branch_creation";
    const at = this.clock.tick();
    repository.branches.set(branch, commit);
    repository.activity.push({
      id: this.nextId(),
      branch,
      before: before ?? "0".repeat(40),
      after: commit.sha,
      type,
      at,
    });
    for (const pull of this.repositories.flatMap(({ pulls }) => pulls)) {
      if (pull.state !== "open" || pull.headRepository !== repository || pull.headBranch !== branch) continue;
      if (force) this.record(pull, "HeadRefForcePushedEvent", pull.author, { before: pull.head });
      if (pull.repository.protections.get(pull.base)?.dismissesApprovals)
        for (const review of pull.reviews) if (review.state === "APPROVED") review.state = "DISMISSED";
      Object.assign(pull, {
        head: commit,
        baseCommit: tipOf(pull.repository, pull.base),
        updatedAt: this.clock.now(),
      });
      pull.queueEntry = undefined;
    }
  }

  openPull(repository: Repository, { from, ...given }: NewPull): Pull {
    return added(repository.pulls, {
      ...given,
      ...this.#newItem(repository),
      head: tipOf(from, given.headBranch),
      headRepository: from,
      baseCommit: tipOf(repository, given.base),
      reviews: [],
      threads: [],
    });
  }

  openIssue(repository: Repository, given: Pick<Issue, "author" | "title" | "body">): Issue {
    return added(repository.issues, { ...given, ...this.#newItem(repository) });
  }

  #newItem(repository: Repository) {
    const createdAt = this.clock.tick();
    return {
      repository,
      number: itemsOf(repository).length + 1,
      state: "open" as const,
      labels: [],
      comments: [],
      timeline: [],
      createdAt,
      updatedAt: createdAt,
      editedAt: null,
    };
  }

  reword(
    item: Item,
    by: User,
    { title = item.title, body = item.body }: { title?: string; body?: string },
  ): void {
    if (title !== item.title) {
      const createdAt = this.touch(item);
      item.timeline.push({ type: "RenamedTitleEvent", actor: by, createdAt, previousTitle: item.title });
    }
    if (body !== item.body) {
      item.editedAt = this.touch(item);
      item.versions ??= [{ editedAt: item.createdAt, diff: item.body }];
      item.versions.push({ editedAt: item.editedAt, diff: body });
    }
    Object.assign(item, { title, body });
  }

  edit(pull: Pull, by: User, edits: Partial<Pick<Pull, "title" | "body" | "base" | "draft">>): void {
    const { base = pull.base, draft = pull.draft } = edits;
    this.reword(pull, by, edits);
    if (draft !== pull.draft) this.record(pull, draft ? "ConvertToDraftEvent" : "ReadyForReviewEvent", by);
    if (base !== pull.base) {
      this.record(pull, "BaseRefChangedEvent", by);
      pull.baseCommit = tipOf(pull.repository, base);
      pull.queueEntry = undefined;
    }
    Object.assign(pull, { base, draft });
  }

  setState(item: Item, by: User, state: "open" | "closed"): void {
    if (item.state === state || item.state === "merged") return;
    item.state = state;
    if (isPull(item)) item.queueEntry = undefined;
    if (state === "open" && isPull(item))
      item.head = item.headRepository?.branches.get(item.headBranch) ?? item.head;
    this.record(item, state === "open" ? "ReopenedEvent" : "ClosedEvent", by);
  }

  /** On the item itself, or in one of its threads. */
  comment(item: Item, author: User, body: string, place: Item | Thread = item): Comment {
    const createdAt = this.touch(item);
    return added(place.comments, {
      id: this.#longId(),
      author,
      body,
      createdAt,
      editedAt: null,
      hidden: false,
    });
  }

  /** In a review of its own. */
  startThread(pull: Pull, author: User, words: NewThread): Thread {
    this.review(pull, { author, state: "COMMENTED", body: "", commit: pull.head.sha });
    return this.addThread(pull, author, pull.head, words);
  }

  addThread(pull: Pull, author: User, commit: Commit, { path, line, side, body }: NewThread): Thread {
    const id = `thread-${this.nextId()}`;
    const thread = added(pull.threads, { id, path, line, side, commit, resolved: false, comments: [] });
    this.comment(pull, author, body, thread);
    return thread;
  }

  editComment(item: Item, comment: Comment, body: string): void {
    Object.assign(comment, { body, editedAt: this.touch(item) });
  }

  review(pull: Pull, review: Pick<Review, "author" | "state" | "body" | "commit">): Review {
    const submittedAt = review.state === "PENDING" ? null : this.touch(pull);
    return added(pull.reviews, { ...review, id: this.#longId(), submittedAt, editedAt: null, hidden: false });
  }

  addLabels(item: Item, actor: User, labels: Label[], createdAt = this.touch(item)): void {
    for (const label of new Set(labels)) {
      if (item.labels.includes(label)) continue;
      item.labels = [...item.labels, label];
      item.timeline.push({ type: "LabeledEvent", actor, createdAt, label });
    }
  }

  removeLabel(item: Item, name: string): void {
    item.labels = item.labels.filter((label) => !sameName(label.name, name));
    this.touch(item);
  }

  /** Like a check run, a status leaves the pull request's `updatedAt` alone. */
  setStatus(repository: Repository, status: Omit<Status, "id" | "createdAt">): Status {
    return added(repository.statuses, { ...status, id: this.nextId(), createdAt: this.clock.tick() });
  }

  addRun(
    repository: Repository,
    run: Pick<CheckRun, "commit" | "name" | "app"> & Partial<CheckRun>,
  ): CheckRun {
    const status = run.conclusion ? "completed" : "queued";
    return added(repository.runs, {
      id: this.nextId(),
      status,
      conclusion: null,
      title: null,
      summary: null,
      url: null,
      annotations: [],
      createdAt: this.clock.tick(),
      ...run,
    });
  }

  record(item: Item, type: string, actor: User, more = {}): void {
    item.timeline.push({ type, actor, createdAt: this.touch(item), ...more });
  }

  touch(item: Item): string {
    item.updatedAt = this.clock.tick();
    return item.updatedAt;
  }

  urlOf(item: Item): string {
    return `${this.webUrl}/${slugOf(item.repository)}/${isPull(item) ? "pull" : "issues"}/${item.number}`;
  }

  /** Ids of comments and reviews have outgrown 32 bits. */
  #longId(): number {
    return 2 ** 32 + this.nextId();
  }
}

export function added<T>(list: T[], item: NoInfer<T>): T {
  list.push(item);
  return item;
}
