import type { Account } from "../../../src/domain/account.ts";
import type { Comment } from "../../../src/domain/comment.ts";
import type { Ending, Review, Thread } from "../../../src/domain/pull.ts";
import type { Commit, Edit } from "./git.ts";

const person = (id: string, login: string): Account => ({ id, login, isBot: false });

export const REEVE: Account = { id: "1", login: "reeve[bot]", isBot: true };
export const OTHER_BOT: Account = { id: "2", login: "echo[bot]", isBot: true };
export const MAINTAINER = person("3", "maintainer");
export const AUTHORS = [person("4", "author"), person("5", "newcomer")];
export const STRANGER = person("6", "stranger");

/** What a comment was meant as. The oracle goes by this, and never reads a person's words. */
export type Meaning =
  | "chat"
  | "asks"
  | "thanks"
  | "wants-person"
  | "joins"
  | "stop"
  | "resume"
  | "hold"
  | "unhold"
  | "objects"
  | "objects-in-prose"
  | "withdraws"
  | "alarms"
  | "asks-reeve"
  | "done"
  | "acknowledge"
  | "approve"
  | "apply"
  | "explain"
  | "review";
type Said = { step: number; by: Account; means: Meaning; about?: Subject; thread?: string | undefined };

/** What a pull request was when somebody spoke of it. */
type Subject = { head: Commit; base: string; words: string; edits: Edit[]; target: Commit };

type Common = {
  number: number;
  author: Account;
  title: string;
  /** Names the description. */
  words: string;
  labels: string[];
  comments: Comment[];
  said: Said[];
  reopenedBy: Account[];
  ending: Ending | undefined;
  createdAt: string;
  updatedAt: string;
};

export type Pull = Common & {
  kind: "pull";
  state: "open" | "closed" | "merged";
  draft: boolean;
  head: Commit;
  /** Each that it has had, the present one last. */
  heads: Commit[];
  pushedAt: number;
  headBranch: string;
  base: string;
  firstBase: string;
  retargetedAt?: number;
  hasSharedHead: boolean;
  isFromFork: boolean;
  /** When Reeve last committed a suggestion to it. */
  appliedAt?: number;
  reviews: Review[];
  threads: Thread[];
  /** Who answers each of Reeve's answers at once, for ever. */
  echo?: Account;
  /** The step at which each last changed. */
  changed: { head: number; headByPerson: number; base: number; description: number };
};

export type Issue = Common & {
  kind: "issue";
  state: "open" | "closed";
  isSpam: boolean;
  wasEdited?: true;
  /** Who answers each of Reeve's replies at once, for ever. */
  echo: Account | undefined;
};

export type Item = Pull | Issue;

/** The topic in the marker of something that Reeve wrote. */
export function topicOf({ author, body }: Pick<Comment, "author" | "body">): string | undefined {
  return author === REEVE ? /^<!-- reeve:(.+?) -->/.exec(body)?.[1] : undefined;
}
