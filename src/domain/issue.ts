import type { Account } from "./account.ts";
import type { Comment } from "./comment.ts";

export type Issue = {
  number: number;
  url: string;
  state: "open" | "closed";
  title: string;
  body: string;
  /** Null when the account was deleted. */
  author: Account | null;
  labels: string[];
  /** Only people with write access can comment. */
  locked: boolean;
  /** `updatedAt` is in whole seconds, so it alone can miss a new comment. */
  commentCount: number;
  createdAt: string;
  updatedAt: string;
};

/** One look at an issue. Comments are whole, over every page, and oldest first. */
export type IssueSnapshot = {
  issue: Issue;
  comments: Comment[];
  reopenedBy: (Account | null)[];
  /** Who closed it last. Undefined while it is open. */
  closedBy: Account | null | undefined;
};

/** What a saved `gh issue view --json` file holds. There, an account's id is its login in lower case. */
export type SavedIssue = {
  issue: Partial<Issue> & Pick<Issue, "author">;
  comments: Comment[];
  /** Whose token saved it, where known. */
  viewer: Account | undefined;
  /** Ids of the accounts that the file calls owners, members or collaborators. */
  insiders: ReadonlySet<string>;
};

/** What the maintainers wrote for those who open issues. From the default branch. */
export type IssueGuidance = {
  templates: { path: string; text: string }[];
  /** The path of the security policy. */
  securityPolicy: string | undefined;
};
