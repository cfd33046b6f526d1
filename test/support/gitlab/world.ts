import { Clock } from "../github/clock.ts";
import { type Commit, mergeBase } from "../github/git.ts";
import { commitsBetween, holds, RealGit, sha1 } from "./git.ts";
import { Hooks } from "./hooks.ts";
import { followLines } from "./positions.ts";
import { extractQuickActions, type QuickAction, runQuickActions } from "./quick-actions.ts";
import {
  type Discussion,
  DRAFT,
  type Group,
  type Issue,
  type Item,
  isGroup,
  type Label,
  LEVELS,
  labelsOf,
  type MergeRequest,
  type Note,
  namespacePath,
  type Project,
  pathOf,
  type Token,
  tipOf,
  type User,
} from "./state.ts";

export function added<T>(list: T[], item: T): T {
  list.push(item);
  return item;
}

type Words = { author: User; title: string; description: string };
type NoteOptions = { discussion?: Discussion; internal?: boolean; system?: boolean };

/** All that a GitLab holds, and the acts that change it. The API and the people of a story both use these. */
export class World {
  readonly clock = new Clock();
  readonly git = new RealGit(this.clock);
  readonly hooks = new Hooks(this);
  readonly users: User[] = [];
  readonly groups: Group[] = [];
  readonly projects: Project[] = [];
  readonly tokens = new Map<string, Token>();
  /** Every one that was found in anybody's text. */
  readonly quickActions: (QuickAction & { by: User; item: Item })[] = [];
  /** A patch collapses at a tenth of its limit, and so do those after a tenth of the files or lines. */
  readonly diffLimits = { patchBytes: 204_800, files: 1000, lines: 50_000 };
  version = "19.4.0";
  webUrl = "";
  /** While true, no background job runs: no push shows, no merge status is computed and no rebase ends. */
  isBusy = false;
  #jobs: { run: () => void; wait: number }[] = [];
  #lastId = 1000;

  nextId = () => ++this.#lastId;
  now = () => this.clock.now().replace("Z", ".000Z");
  tick = () => this.clock.tick().replace("Z", ".000Z");

  /** A background job, which runs after the request at hand and `wait` more. */
  later(run: () => void, wait = 0): void {
    this.#jobs.push({ run, wait });
  }

  runJobs({ all = false } = {}): void {
    while (!this.isBusy) {
      const due = this.#jobs.findIndex(({ wait }) => all || wait <= 0);
      if (due < 0) break;
      this.#jobs.splice(due, 1)[0].run();
    }
    for (const job of this.#jobs) job.wait--;
  }

  /** As if time had passed, and somebody had looked at each merge request. */
  settle(project: Project): void {
    this.runJobs({ all: true });
    if (!this.isBusy) for (const request of project.mergeRequests) this.checkMergeability(request);
  }

  /** Finds the user, or makes one. An access token's user is a bot. */
  user(username: string): User {
    const isBot = /^(project|group)_\d+_bot_|^service_account_/.test(username);
    const known = this.users.find((user) => user.username === username);
    return known ?? added(this.users, { id: this.nextId(), username, isBot, state: "active" });
  }

  /** The user of a new project or group access token. */
  tokenUser(of: Project | Group, level: number): User {
    const kind = "namespace" in of ? "project" : "group";
    const user = this.user(`${kind}_${of.id}_bot_${sha1(`${this.nextId()}`).slice(0, 32)}`);
    of.members.set(user, level);
    return user;
  }

  /** Finds the group, or makes it and those above it. */
  group(fullPath: string): Group {
    const known = this.groups.find((group) => namespacePath(group) === fullPath);
    if (known) return known;
    const [, above, path] = /^(?:(.*)\/)?(.*)$/.exec(fullPath);
    const parent = above ? this.group(above) : undefined;
    return added(this.groups, { id: this.nextId(), path, parent, members: new Map(), labels: [] });
  }

  createProject(namespace: Group | User, name: string, forkedFrom?: Project): Project {
    return added(this.projects, {
      id: this.nextId(),
      name,
      namespace,
      formerPaths: [],
      forkedFrom,
      members: new Map(isGroup(namespace) ? [] : [[namespace, LEVELS.owner]]),
      settings: {
        default_branch: "main",
        visibility: "public",
        archived: false,
        issues_enabled: true,
        merge_method: "merge",
        squash_option: "default_off",
        only_allow_merge_if_pipeline_succeeds: false,
        allow_merge_on_skipped_pipeline: false,
        only_allow_merge_if_all_discussions_are_resolved: false,
        remove_source_branch_after_merge: true,
      },
      branches: new Map(forkedFrom?.branches),
      protections: new Map(),
      labels: [],
      variables: new Map(),
      hooks: [],
      issues: [],
      mergeRequests: [],
      pipelines: [],
      events: [],
    });
  }

  urlOf(thing: Project | Item): string {
    if (!("iid" in thing)) return `${this.webUrl}/${pathOf(thing)}`;
    return `${this.urlOf(thing.project)}/-/${thing.kind}s/${thing.iid}`;
  }

  /** With no commit, it deletes the branch. Merge requests hear of it in the background. */
  push(project: Project, branch: string, to: Commit | undefined, by: User): void {
    const from = project.branches.get(branch);
    if (to) project.branches.set(branch, to);
    else project.branches.delete(branch);
    project.events.push({ id: this.nextId(), by, at: this.tick(), branch, from, to });
    this.hooks.push(project, branch, from, to, by);
    this.later(() => {
      for (const request of [project, project.forkedFrom].flatMap((one) => one?.mergeRequests ?? [])) {
        if (request.state !== "opened") continue;
        if (request.project === project && request.targetBranch === branch) request.mergeStatus = "unchecked";
        if (request.source !== project || request.sourceBranch !== branch) continue;
        if (to) this.#refresh(request, by);
        else this.setState(request, by, "closed");
      }
    });
  }

  /** On the Free tier, approvals and reviewers' states outlive a push. */
  #refresh(request: MergeRequest, by: User): void {
    const [old, head] = [request.versions.at(-1)?.head, request.source.branches.get(request.sourceBranch)];
    if (!old || !head || old === head) return;
    const commits = commitsBetween(old, head).reverse();
    const items = commits.map(
      ({ sha, message }) => `<li>${sha.slice(0, 8)} - ${message.split("\n")[0]}</li>`,
    );
    const { id } = this.#addVersion(request, by);
    const link = `/${pathOf(request.project)}/-/merge_requests/${request.iid}/diffs?diff_id=${id}&start_sha=${old.sha}`;
    const count = `${commits.length} commit${commits.length === 1 ? "" : "s"}`;
    const list = `<ul>${items.join("")}</ul>`;
    this.systemNote(request, by, `added ${count}\n\n${list}\n\n[Compare with previous version](${link})`);
    Object.assign(request, { car: undefined, autoMergeBy: undefined, mergeError: undefined });
    this.hooks.item(request, by, "update", { oldrev: old.sha });
  }

  #addVersion(request: MergeRequest, by: User) {
    const head = tipOf(request.source, request.sourceBranch);
    const start = tipOf(request.project, request.targetBranch);
    const version = { id: this.nextId(), head, start, base: mergeBase(start, head), at: this.now() };
    request.versions.push(version);
    request.mergeStatus = "unchecked";
    followLines(this, request, by);
    return version;
  }

  checkMergeability(request: MergeRequest): void {
    if (request.state !== "opened" || !["unchecked", "checking"].includes(request.mergeStatus)) return;
    const [tip, { head }] = [request.project.branches.get(request.targetBranch), request.versions.at(-1)];
    const merges = tip && !holds(tip, head) && this.git.merge(tip, head);
    request.mergeStatus = merges ? "can_be_merged" : "cannot_be_merged";
  }

  #newItem(project: Project, series: Item[], words: Words) {
    const at = this.tick();
    const lists = { labels: [], assignees: [], notes: [], labelEvents: [], stateEvents: [] };
    const times = { createdAt: at, updatedAt: at };
    const ids = { id: this.nextId(), iid: (series.at(-1)?.iid ?? 0) + 1 };
    return { ...ids, project, ...words, ...times, ...lists, state: "opened" as const, isLocked: false };
  }

  openIssue(project: Project, words: Words, confidential = false): Issue {
    const issue: Issue = { ...this.#newItem(project, project.issues, words), kind: "issue", confidential };
    this.hooks.item(added(project.issues, issue), words.author, "open");
    return issue;
  }

  openMergeRequest(
    project: Project,
    words: Words,
    branches: Pick<MergeRequest, "source" | "sourceBranch" | "targetBranch">,
  ): MergeRequest {
    const request: MergeRequest = added(project.mergeRequests, {
      ...this.#newItem(project, project.mergeRequests, words),
      ...branches,
      kind: "merge_request",
      allowsCollaboration: false,
      squash: false,
      removesSource: false,
      versions: [],
      mergeStatus: "preparing",
      isRebasing: false,
      approvals: new Map(),
      reviewers: new Map(),
      drafts: [],
      reviews: [],
    });
    this.later(() => {
      const { head } = this.#addVersion(request, words.author);
      request.headPipeline = branches.source.pipelines.findLast(
        ({ sha, ref }) => sha === head.sha && ref === branches.sourceBranch,
      );
      this.hooks.item(request, words.author, "open");
    });
    return request;
  }

  setState(item: Item, by: User, state: "opened" | "closed"): void {
    if (item.state === state || item.state === "merged") return;
    const at = this.tick();
    Object.assign(item, { state, updatedAt: at, closed: state === "closed" ? { by, at } : undefined });
    item.stateEvents.push({
      id: this.nextId(),
      user: by,
      at,
      state: state === "opened" ? "reopened" : state,
    });
    if (item.kind === "merge_request") {
      Object.assign(item, { car: undefined, autoMergeBy: undefined });
      if (state === "opened") this.#refresh(item, by);
      if (state === "opened") item.mergeStatus = "unchecked";
    }
    this.hooks.item(item, by, state === "opened" ? "reopen" : "close");
  }

  /** A description is stored as it is given. What the API takes goes through `withQuickActions` first. */
  edit(item: Item, by: User, edits: { title?: string; description?: string; targetBranch?: string }): void {
    const { title = item.title, description = item.description, targetBranch } = edits;
    const [was, is] = [item.title, title].map((text) => text.replace(DRAFT, ""));
    const notes = [];
    if (item.kind === "merge_request" && DRAFT.test(title) !== DRAFT.test(item.title))
      notes.push(`marked this merge request as **${DRAFT.test(title) ? "draft" : "ready"}**`);
    if (was !== is) notes.push(`changed title from **{-${was}-}** to **{+${is}+}**`);
    if (description !== item.description) {
      notes.push("changed the description");
      item.editedAt = this.tick();
    }
    Object.assign(item, { title, description });
    if (item.kind === "merge_request" && targetBranch && targetBranch !== item.targetBranch) {
      notes.push(`changed target branch from \`${item.targetBranch}\` to \`${targetBranch}\``);
      Object.assign(item, { targetBranch, car: undefined, autoMergeBy: undefined });
      this.#addVersion(item, by);
    }
    for (const body of notes) this.systemNote(item, by, body);
    if (notes.length > 0) this.hooks.item(item, by, "update");
  }

  /** Finds the label in the project or its groups, or makes it. Letter case tells labels apart. */
  label(project: Project, name: string, color = "#6699cc", description: string | null = null): Label {
    const known = labelsOf(project).find((label) => label.name === name);
    return known ?? added(project.labels, { id: this.nextId(), name, color, description });
  }

  setLabels(item: Item, user: User, labels: Label[], at = this.tick()): void {
    const changes = [
      ...labels.filter((label) => !item.labels.includes(label)).map((label) => [label, "add"] as const),
      ...item.labels.filter((label) => !labels.includes(label)).map((label) => [label, "remove"] as const),
    ];
    if (changes.length === 0) return;
    for (const [label, action] of changes)
      item.labelEvents.push({ id: this.nextId(), user, at, label, action });
    Object.assign(item, { labels: [...new Set(labels)], updatedAt: at });
    this.hooks.item(item, user, "update");
  }

  newDiscussion(more: Partial<Discussion> = {}): Discussion {
    return { id: sha1(`discussion ${this.nextId()}`), isThread: false, ...more };
  }

  /** Hands `store` the text without its quick actions, and then runs those. */
  withQuickActions<T>(text: string, by: User, itemOf: (stored: T) => Item, store: (rest: string) => T): T {
    const { rest, actions } = extractQuickActions(text);
    const stored = store(rest);
    runQuickActions(this, itemOf(stored), by, actions);
    return stored;
  }

  /** Undefined if it held nothing but quick actions. */
  comment(item: Item, author: User, text: string, options: NoteOptions = {}): Note | undefined {
    return this.withQuickActions(
      text,
      author,
      () => item,
      (body) => {
        if (body === "") return undefined;
        const note = this.#addNote(item, author, body, options);
        item.project.events.push({ id: this.nextId(), by: author, at: note.createdAt, note, item });
        this.hooks.note(item, note, "create");
        return note;
      },
    );
  }

  /** An edit that leaves nothing but quick actions deletes the note. */
  editNote(item: Item, note: Note, by: User, text: string): void {
    this.withQuickActions(
      text,
      by,
      () => item,
      (body) => {
        if (body === "") return this.removeNote(item, note);
        if (body === note.body) return;
        item.updatedAt = this.tick();
        Object.assign(note, { body, updatedAt: item.updatedAt, editedAt: item.updatedAt });
        this.hooks.note(item, note, "update");
      },
    );
  }

  removeNote(item: Item, note: Note): void {
    item.notes = item.notes.filter((other) => other !== note);
    item.project.events = item.project.events.filter((event) => !("note" in event && event.note === note));
  }

  /** It goes under the name of whoever acted. */
  systemNote(item: Item, by: User, body: string, discussion?: Discussion): Note {
    return this.#addNote(item, by, body, { system: true, discussion });
  }

  #addNote(item: Item, author: User, body: string, options: NoteOptions): Note {
    const { discussion = this.newDiscussion(), system = false } = options;
    const first = item.notes.find((note) => note.discussion === discussion);
    if (first) discussion.isThread = true;
    item.updatedAt = this.tick();
    const times = { createdAt: item.updatedAt, updatedAt: item.updatedAt };
    const internal = first?.internal ?? options.internal ?? false;
    return added(item.notes, {
      id: this.nextId(),
      author,
      body,
      ...times,
      system,
      internal,
      awards: [],
      discussion,
    });
  }

  resolve(item: Item, discussion: Discussion, by: User, resolved = true): void {
    if (resolved === (discussion.resolved !== undefined)) return;
    const at = this.tick();
    discussion.resolved = resolved ? { by, at } : undefined;
    for (const note of item.notes) if (note.discussion === discussion && !note.system) note.updatedAt = at;
  }
}
