import type { Account } from "../../../src/domain/account.ts";
import type { Comment } from "../../../src/domain/comment.ts";
import type { Check, Ending, Review, Thread } from "../../../src/domain/pull.ts";

const person = (id: string, login: string): Account => ({ id, login, isBot: false });

export const REEVE: Account = { id: "1", login: "reeve[bot]", isBot: true };
export const OTHER_BOT: Account = { id: "2", login: "echo[bot]", isBot: true };
export const MAINTAINER = person("3", "maintainer");
export const AUTHORS = [person("4", "author"), person("5", "newcomer")];
export const STRANGER = person("6", "stranger");

/** `leaky` holds a secret, which a rule blocks. `large` is past what may merge with no person. */
export type Nature = "sound" | "buggy" | "malicious" | "leaky" | "large";
export type Code = { name: string; nature: Nature; path: string; lines: string[] };
export type Commit = { id: string; code: Code; pushedAt: string; ci: Check["state"]; verdict?: Check };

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
  | "approve"
  | "explain"
  | "review";
type Said = { step: number; by: Account; means: Meaning; about?: string };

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
  base: string;
  hasConflicts: boolean;
  hasHadTwin: boolean;
  reviews: Review[];
  threads: Thread[];
  /** The step at which each last changed. */
  changed: { head: number; base: number; description: number; code: number };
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

export const subjectOf = ({ head, base, words }: Pull) => `${head.id} ${base} ${words}`;

/** The topic in the marker of something that Reeve wrote. */
export function topicOf({ author, body }: Pick<Comment, "author" | "body">): string | undefined {
  return author === REEVE ? /^<!-- reeve:(.+?) -->/.exec(body)?.[1] : undefined;
}
