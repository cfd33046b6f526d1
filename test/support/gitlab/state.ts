import type { Commit } from "../github/git.ts";

export const LEVELS = { guest: 10, planner: 15, reporter: 20, developer: 30, maintainer: 40, owner: 50 };

export type User = { id: number; username: string; isBot: boolean; state: "active" | "blocked" };
export type Token = { user: User; scopes: string[]; expiresAt?: string; isJob?: boolean };
export type Label = { id: number; name: string; color: string; description: string | null };
export type Group = { id: number; path: string; parent?: Group; members: Map<User, number>; labels: Label[] };

/** The least levels that may do each. Nobody may at 0. */
export type Protection = { push: number; merge: number; allowsForce?: boolean };
export type Hook = { id: number; url: string; token?: string; events: string[] };

export type Project = {
  id: number;
  name: string;
  /** A group, or the user whose project it is. */
  namespace: Group | User;
  /** They still find the project, but only for reading. */
  formerPaths: string[];
  forkedFrom?: Project;
  /** Direct members only. */
  members: Map<User, number>;
  /** Under the API's own names. */
  settings: {
    default_branch: string;
    visibility: "public" | "internal" | "private";
    archived: boolean;
    issues_enabled: boolean;
    merge_method: "merge" | "rebase_merge" | "ff";
    squash_option: "never" | "always" | "default_on" | "default_off";
    only_allow_merge_if_pipeline_succeeds: boolean;
    allow_merge_on_skipped_pipeline: boolean;
    only_allow_merge_if_all_discussions_are_resolved: boolean;
    remove_source_branch_after_merge: boolean;
    builds_access_level?: "enabled" | "disabled";
    ci_allow_fork_pipelines_to_run_in_parent_project?: boolean;
  };
  /** Absent on the Free tier. */
  premium?: { approvals?: Record<string, number>; hasTrains?: boolean; enforcesTrains?: boolean };
  branches: Map<string, Commit>;
  /** By a branch's name, or a pattern with `*`. */
  protections: Map<string, Protection>;
  labels: Label[];
  variables: Map<string, string>;
  variableSettings?: Record<string, { protected?: boolean; masked?: boolean; environment_scope?: string }>;
  schedules?: { ref: string; active: boolean }[];
  hooks: Hook[];
  /** Its settings say that only members see issues. */
  hasPrivateIssues?: boolean;
  issues: Issue[];
  mergeRequests: MergeRequest[];
  pipelines: Pipeline[];
  /** The project's activity, oldest first: pushes and comments. */
  events: Activity[];
};

export type Activity = { id: number; by: User; at: string } & (
  | { note: Note; item: Item }
  | { branch: string; from?: Commit; to?: Commit }
);

export type Award = { id: number; name: string; user: User; at: string };

export type Note = {
  id: number;
  author: User;
  body: string;
  createdAt: string;
  /** An emoji and resolving move it too. */
  updatedAt: string;
  editedAt?: string;
  system: boolean;
  internal: boolean;
  awards: Award[];
  discussion: Discussion;
};

export type Position = {
  base_sha: string;
  start_sha: string;
  head_sha: string;
  position_type: string;
  old_path?: string | null;
  new_path?: string | null;
  old_line?: number | null;
  new_line?: number | null;
  line_range?: unknown;
};

export type Discussion = {
  id: string;
  /** False for a lone comment, until someone replies to it. */
  isThread: boolean;
  /** It follows its line from version to version, and stays behind once that line changes. */
  position?: Position;
  originalPosition?: Position;
  resolved?: { by: User; at: string };
};

type Shared = {
  id: number;
  iid: number;
  project: Project;
  author: User;
  title: string;
  description: string;
  createdAt: string;
  updatedAt: string;
  editedAt?: string;
  closed?: { by: User; at: string };
  isLocked: boolean;
  labels: Label[];
  assignees: User[];
  notes: Note[];
  labelEvents: { id: number; user: User; at: string; label: Label; action: "add" | "remove" }[];
  stateEvents: { id: number; user: User; at: string; state: "closed" | "reopened" | "merged" }[];
};

export type Issue = Shared & { kind: "issue"; state: "opened" | "closed"; confidential: boolean };

/** `start` is the target's tip when the version was made, and does not follow it. */
export type Version = { id: number; head: Commit; start: Commit; base: Commit; at: string };
export type ReviewerState = "unreviewed" | "reviewed" | "requested_changes" | "approved" | "unapproved";
export type Draft = { id: number; author: User; note: string; position?: Position; replyTo?: string };

export type MergeRequest = Shared & {
  kind: "merge_request";
  state: "opened" | "closed" | "locked" | "merged";
  source: Project;
  sourceBranch: string;
  targetBranch: string;
  allowsCollaboration: boolean;
  squash: boolean;
  removesSource: boolean;
  /** Oldest first, and empty while it is being prepared. */
  versions: Version[];
  mergeStatus: "preparing" | "unchecked" | "checking" | "can_be_merged" | "cannot_be_merged";
  mergeError?: string;
  isRebasing: boolean;
  /** It stays after a push, until there is a newer one. */
  headPipeline?: Pipeline;
  approvals: Map<User, string>;
  reviewers: Map<User, { state: ReviewerState; at: string }>;
  drafts: Draft[];
  /** Who has published drafts, once for each time. */
  reviews: User[];
  /** Its place on the merge train. */
  car?: { id: number; by: User; at: string };
  /** Who asked for a merge once the checks pass. */
  autoMergeBy?: User;
  merged?: { by: User; at: string; commit?: Commit; squashed?: Commit };
};

export type Item = Issue | MergeRequest;

export type Status =
  "created" | "pending" | "running" | "success" | "failed" | "canceled" | "skipped" | "manual";

export type Job = {
  id: number;
  name: string;
  status: Status;
  user: User;
  at: string;
  /** An external one was posted as a commit status. A bridge starts another pipeline. */
  kind: "build" | "external" | "bridge";
  downstream?: Pipeline;
  allowsFailure?: boolean;
  isRetried?: boolean;
  description?: string;
  targetUrl?: string;
};

export type Pipeline = {
  id: number;
  iid: number;
  project: Project;
  sha: string;
  ref: string;
  source: string;
  user: User;
  at: string;
  jobs: Job[];
  mergeRequest?: MergeRequest;
};

export const isGroup = (namespace: Group | User): namespace is Group => "members" in namespace;

/** Nearest first. */
export function groupsAbove(namespace: Group | User | undefined): Group[] {
  return namespace && isGroup(namespace) ? [namespace, ...groupsAbove(namespace.parent)] : [];
}

export function namespacePath(namespace: Group | User): string {
  if (!isGroup(namespace)) return namespace.username;
  return namespace.parent ? `${namespacePath(namespace.parent)}/${namespace.path}` : namespace.path;
}

export const pathOf = ({ namespace, name }: Project) => `${namespacePath(namespace)}/${name}`;

/** The highest level of each, direct or inherited. */
export function allMembers(of: Project | Group): Map<User, number> {
  const levels = new Map<User, number>();
  for (const { members } of "namespace" in of ? [of, ...groupsAbove(of.namespace)] : groupsAbove(of))
    for (const [user, level] of members) levels.set(user, Math.max(level, levels.get(user) ?? 0));
  return levels;
}

export const levelOf = (project: Project, user: User) => allMembers(project).get(user) ?? 0;

export const labelsOf = (project: Project) =>
  [project, ...groupsAbove(project.namespace)].flatMap(({ labels }) => labels);

export function tipOf(project: Project, branch: string): Commit {
  const tip = project.branches.get(branch);
  if (!tip) throw new Error(`${pathOf(project)} has no branch ${branch}`);
  return tip;
}

export function protectionsOf({ protections }: Project, branch: string): Protection[] {
  const asRegExp = (pattern: string) => `^${pattern.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*")}$`;
  return [...protections].filter(([pattern]) => branch.match(asRegExp(pattern))).map(([, rules]) => rules);
}

/** Of several rules the most permissive counts. A fork's author can let the target's developers push. */
export function may(act: "push" | "merge", user: User, project: Project, branch: string): boolean {
  const [level, rules] = [levelOf(project, user), protectionsOf(project, branch)];
  if (rules.length > 0) return rules.some((rule) => rule[act] > 0 && level >= rule[act]);
  const invites = (request: MergeRequest) =>
    request.state === "opened" &&
    request.allowsCollaboration &&
    request.source === project &&
    request.sourceBranch === branch &&
    levelOf(request.project, user) >= LEVELS.developer;
  return level >= LEVELS.developer || (project.forkedFrom?.mergeRequests.some(invites) ?? false);
}

export const mayMerge = (user: User, { project, targetBranch }: MergeRequest) =>
  may("merge", user, project, targetBranch) || may("push", user, project, targetBranch);

/** Whether the user sees confidential issues and internal notes. */
export const isInsider = (project: Project, user: User) => levelOf(project, user) >= LEVELS.planner;

export const sees = (user: User, item: Item) =>
  item.kind !== "issue" || !item.confidential || item.author === user || isInsider(item.project, user);

export const DRAFT = /^\s*(\[draft\]|\(draft\)|draft:)\s*/i;
export const headOf = (request: MergeRequest) =>
  request.versions.at(-1)?.head ?? tipOf(request.source, request.sourceBranch);
export const notesIn = (item: Item, discussion: Discussion) =>
  item.notes.filter((note) => note.discussion === discussion);
export const discussionsOf = (item: Item) => [...new Set(item.notes.map(({ discussion }) => discussion))];
