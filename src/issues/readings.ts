import { guessReading, isOnlyKeyword } from "../comments/replies/read.ts";
import { type ReplyReading, SAYS_NOTHING, SETTLES } from "../comments/replies/reading.ts";
import { digest } from "../text/digest.ts";
import type { Message } from "./messages.ts";

export type StoredReading = ReplyReading & { key: string };

/** Far more than one decision looks at, so that none is dropped while it is still needed. */
const KEPT_READINGS = 200;

/** An edited comment is a new text. */
export const keyOfText = ({ comment }: Message) => digest([comment.id, comment.body]).slice(0, 16);

export function withReading(known: StoredReading[] = [], message: Message, reading: ReplyReading) {
  const key = keyOfText(message);
  return [...known.filter((one) => one.key !== key), { ...reading, key }].slice(-KEPT_READINGS);
}

type Known = { readings?: StoredReading[] | undefined; readSince?: string };

/** Says what each comment means, for one decision, and notes the first for which it had to guess. */
export class Reader {
  guessed: Message | undefined;
  readonly #known: Map<string, ReplyReading>;
  readonly #readSince: number;
  readonly #keywords: string[];

  constructor({ readings = [], readSince }: Known, completionKeywords: string[]) {
    this.#known = new Map(readings.map((reading) => [reading.key, reading]));
    this.#readSince = readSince ? Date.parse(readSince) : Number.NEGATIVE_INFINITY;
    this.#keywords = completionKeywords;
  }

  /** What is known with no new call. */
  known(message: Message): ReplyReading | undefined {
    if (!isOnlyKeyword(message.comment.body, this.#keywords)) return this.#known.get(keyOfText(message));
    return message.role === "creator" ? SETTLES : SAYS_NOTHING;
  }

  /** A comment from more than `grace` ms before this store began to read is past, and asks for nothing. */
  read(message: Message, grace = Number.POSITIVE_INFINITY): ReplyReading {
    const known = this.known(message);
    if (known) return known;
    if (Date.parse(message.comment.createdAt) < this.#readSince - grace) return SAYS_NOTHING;
    this.guessed ??= message;
    return guessReading(message.comment.body, message.role === "creator", this.#keywords);
  }
}
