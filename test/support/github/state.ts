import type { Commit } from "./git.ts";

/** A bot's `login` is spelled as in REST: `name[bot]`. */
export type User = { id: number; login: string; isBot: boolean; deleted?: true };
export type App = { id: number; slug: string; bot: User; publicKey?: string };
type Access = "admin" | "write" | "read";

/** Who made a request. An installation's token has an `app`; a JWT is the App itself. */
export type Caller = { user: User; app?: App; installedOn?: User; isJwt?: true };

export type Label = { id: number; name: string; color: string; description: string };

export type Comment = {
  id: number;
  author: User;
  body: string;
  createdAt: string;
  editedAt: string | null;
  hidden: boolean;
  reactions?: string[];
};

export type Review = {
  id: number;
  author: User;
  state: "APPROVED" | "CHANGES_REQUESTED" | "COMMENTED" | "DISMISSED" | "PENDING";
  body: string;
  commit: string;
  submittedAt: string | null;
  editedAt: string | null;
  hidden: boolean;
  reactions?: string[];
};

export type Thread = {
  id: string;
  path: string;
  line: number;
  side?: "LEFT" | "RIGHT";
  /** The head when it was started. */
  commit: Commit;
  resolved: boolean;
  resolvedBy?: User;
  comments: (Comment & { pending?: true; submittedAt?: string })[];
};

/** `type` is the event's type in GraphQL, such as `ReopenedEvent`. */
export type TimelineEvent = {
  type: string;
  actor: User;
  createdAt: string;
  label?: Label;
  previousTitle?: string;
  /** The head that a forced push replaced. */
  before?: Commit;
};

/** What issues and pull requests have in common. */
export type Item = {
  repository: Repository;
  number: number;
  author: User;
  title: string;
  body: string;
  state: "open" | "closed" | "merged";
  labels: Label[];
  comments: Comment[];
  timeline: TimelineEvent[];
  createdAt: string;
  updatedAt: string;
  editedAt: string | null;
  /** Every version of the body, oldest first. Absent until it is edited. */
  versions?: { editedAt: string; diff: string | null }[];
};

export type Issue = Item & { state: "open" | "closed"; stateReason?: string };

export type Pull = Item & {
  draft: boolean;
  head: Commit;
  headBranch: string;
  /** Null once the fork is deleted. */
  headRepository: Repository | null;
  base: string;
  /** The target's tip when the pull request was last pushed to or retargeted. */
  baseCommit: Commit;
  reviews: Review[];
  threads: Thread[];
  /** All pull requests of its stack, from the bottom. Merged ones keep their place. */
  stack?: Pull[];
  /** The last request to merge it in the background. */
  asyncMerge?: {
    uuid: string;
    by: User;
    head: string;
    method?: string;
    result: { status: string; details: object };
  };
  /** Such a request stays pending until the test finishes it. */
  mergesSlowly?: boolean;
  /** GitHub has not yet worked out whether it can be merged. */
  computing?: boolean;
  merge?: { by: User; at: string; commit: Commit };
  /** While it waits in the merge queue. A lower `place` is nearer the front. */
  queueEntry?: { by: User; place: number; group?: Commit };
  /** Whether maintainers may push to its branch in a fork. */
  allowsEdits?: boolean;
};

export type Status = {
  id: number;
  commit: string;
  context: string;
  state: string;
  description: string | null;
  url: string | null;
  creator: User;
  createdAt: string;
};

export type RunAnnotation = {
  path: string;
  start_line: number;
  end_line: number;
  annotation_level: "failure" | "warning" | "notice";
  title: string;
  message: string;
};

export type CheckRun = {
  id: number;
  commit: string;
  name: string;
  app: App;
  status: string;
  conclusion: string | null;
  title: string | null;
  summary: string | null;
  url: string | null;
  annotations: RunAnnotation[];
  workflow?: { name: string; event: string; path?: string; runId?: number; conclusion?: string | null };
  /** It stands for a workflow run that has no job, and is absent from the rollup. */
  isJobless?: boolean;
  createdAt: string;
};

export type Protection = {
  checks?: string[];
  approvals?: number;
  /** The head must hold the target's tip. */
  upToDate?: boolean;
  /** Checks that a ruleset requires. Admins cannot bypass these. */
  ruleset?: { context: string; integrationId?: number }[];
  queue?: boolean;
  /** What wants every conversation resolved. `hidden` is classic protection that the caller is not shown. */
  conversations?: "ruleset" | "classic" | "hidden";
  /** Any push dismisses the approving reviews. */
  dismissesApprovals?: boolean;
};

type Activity = {
  id: number;
  branch: string;
  before: string;
  after: string;
  type: string;
  at: string;
};

export type Repository = {
  id: number;
  owner: User;
  name: string;
  defaultBranch: string;
  branches: Map<string, Commit>;
  /** Those outside refs/heads, by their full name. */
  refs: Map<string, Commit>;
  protections: Map<string, Protection>;
  access: Map<User, Access>;
  mergeMethods: string[];
  labels: Label[];
  pulls: Pull[];
  issues: Issue[];
  statuses: Status[];
  runs: CheckRun[];
  activity: Activity[];
  variables: Map<string, string>;
  /** The names of secrets, under "repository", "organization" or an environment's name. */
  secrets: Map<string, string[]>;
  /** The bodies of those made through the API. */
  rulesets: { name: string }[];
};

export const slugOf = (repository: Repository) => `${repository.owner.login}/${repository.name}`;

/** Issues and pull requests share one run of numbers. */
export const itemsOf = ({ issues, pulls }: Repository): (Issue | Pull)[] => [...issues, ...pulls];

export const isPull = (item: Item): item is Pull => "head" in item;

export const sameName = (one: string, other: string) => one.toLowerCase() === other.toLowerCase();

/** Every repository is public, so a stranger can read. */
export const accessOf = (repository: Repository, user: User) => repository.access.get(user) ?? "read";

export function tipOf(repository: Repository, branch: string): Commit {
  const tip = repository.branches.get(branch);
  if (!tip) throw new Error(`${slugOf(repository)} has no branch ${branch}`);
  return tip;
}
