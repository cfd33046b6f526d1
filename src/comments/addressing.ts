// Whether a comment is said to Reeve, by its form alone. What it asks, and of whom, is the model's to read.

import { bareLogin, isSameAccount } from "../domain/account.ts";
import type { Comment } from "../domain/comment.ts";
import { type Identity, isOwn, MARKER_START, marker, topicOf } from "../domain/own.ts";
import type { Thread } from "../domain/pull.ts";
import { commandIn } from "../engine/commands.ts";
import { withoutCode } from "./markdown/code.ts";
import type { Statement } from "./statements.ts";

type Said = Pick<Comment, "author" | "body">;
type Conversation = { pull: Partial<Said>; comments: Comment[]; reviews: Said[]; threads: Thread[] };

/** Fewer letters than this could be a quote of anyone. */
const SHORTEST_QUOTE = 20;
const QUOTED = /^ {0,3}>/;
const MENTION = /(?<![\w@/.-])@([\w.-]*\w)(?![\w/-])/g;

export const answerMarker = (to: string) => marker(`answer ${to}`);

/** The id of the comment that one of Reeve's own answers. */
export function answeredId(said: Said, identity: Identity): string | undefined {
  return isOwn(said, identity) ? /^answer (\S+)$/.exec(topicOf(said.body) ?? "")?.[1] : undefined;
}

/** A quote-reply may have lost the markup, so only letters and digits are compared. */
const lettersOf = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, "");

/** Who speaks to Reeve on one pull request. */
export class Addressing {
  readonly #identity: Identity;
  /** Undefined where a person writes from Reeve's account too, since a mention then means them. */
  readonly #login: string | undefined;
  readonly #answered: Set<string | undefined>;
  readonly #answers: string;

  constructor(conversation: Conversation, identity: Identity) {
    const all = [...conversation.comments, ...conversation.threads.flatMap(({ comments }) => comments)];
    const { author = null, body = "" } = conversation.pull;
    const written = [...all, ...conversation.reviews].filter((said) => said.body.trim() !== "");
    const isShared =
      !identity.self.isBot &&
      [{ author, body }, ...written].some(
        (said) => isSameAccount(said.author, identity.self) && !isOwn(said, identity),
      );
    const answers = all.filter((said) => answeredId(said, identity));
    this.#identity = identity;
    this.#login = isShared ? undefined : bareLogin(identity.self.login);
    this.#answered = new Set(answers.map((said) => answeredId(said, identity)));
    this.#answers = answers.map(({ body }) => lettersOf(body.replace(/^>.*/gm, ""))).join(" ");
  }

  isToReeve(said: Said, thread?: Thread): boolean {
    return (thread !== undefined && this.isReevesThread(thread)) || this.#namesReeve(said);
  }

  /** Tells the reader of comments which ones a maintainer says to Reeve. */
  marked(statements: Statement[]): Statement[] {
    return statements.map((one) =>
      one.role === "reviewer" && one.hasProse && this.isToReeve(one, one.thread)
        ? { ...one, toReeve: this.#identity.self.login }
        : one,
    );
  }

  /** Reeve opened it, or it was opened with a question that Reeve has answered. */
  isReevesThread({ comments }: Thread): boolean {
    const [first] = comments;
    if (!first) return false;
    if (isOwn(first, this.#identity)) return true;
    return this.#namesReeve(first) && comments.some(({ id }) => this.#answered.has(id));
  }

  #namesReeve(said: Said): boolean {
    if (commandIn(said)?.name === "ask") return true;
    const lines = withoutCode(said.body).split("\n");
    const own = lines.filter((line) => !QUOTED.test(line)).join("\n");
    if ([...own.matchAll(MENTION)].some(([, login]) => login?.toLowerCase() === this.#login)) return true;
    const quoted = said.body.split("\n").filter((line) => QUOTED.test(line));
    if (quoted.some((line) => line.includes(`${MARKER_START}answer `))) return true;
    const opening = quoted.map(lettersOf).find(({ length }) => length >= SHORTEST_QUOTE);
    return opening !== undefined && this.#answers.includes(opening);
  }
}
