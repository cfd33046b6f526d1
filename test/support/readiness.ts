import type { Model } from "../../src/adapters/model/port.ts";
import type { Account } from "../../src/domain/account.ts";
import type { Comment } from "../../src/domain/comment.ts";
import type { Check, PullSnapshot, Review, Thread } from "../../src/domain/pull.ts";
import { NO_USAGE } from "../../src/domain/review.ts";
import { createMask } from "../../src/text/secrets.ts";
import { aSnapshot as aHealthySnapshot, aPull, HEAD } from "./pulls.ts";
import { type Meaning, readingsOf } from "./scripted-model/comments.ts";

export const NO_LISTS = { bots: [], humans: [], perBot: false };

/** Its id is its login, and a login that ends in `[bot]` carries the forge's flag. */
export const account = (login: string): Account => ({ id: login, login, isBot: login.endsWith("[bot]") });
export const minute = (n: number) => new Date(Date.UTC(2026, 0, 1, 0, n)).toISOString();

/** A comment, or with `state` a review. A null login is a deleted account. */
export type Said = [
  login: string | null,
  body: string,
  more?: Partial<Comment> & { state?: Review["state"] },
];

export const APPROVES = { state: "approved" } as const;
export const REQUESTS = { state: "changes-requested" } as const;

function written([login, body, more]: Said, index: number) {
  const author = login === null ? null : account(login);
  const createdAt = minute(index + 1);
  return { id: `${index}`, author, body, createdAt, editedAt: null, hidden: false, url: "", ...more };
}

export function aThread(said: Said[], change: Partial<Thread> = {}): Thread {
  const comments = said.map(written);
  return { id: "t", path: "src/pay.ts", line: 7, resolved: false, outdated: false, comments, ...change };
}

export function aCheck(state: Check["state"], change: Partial<Check> = {}): Check {
  return { name: "ci", state, kind: "run", detail: "", summary: "", ...change };
}

/** A healthy pull request by `author`, on which these were said at minutes 1, 2, 3 and so on. */
export function aSnapshot(said: Said[] = [], change: Partial<PullSnapshot> = {}): PullSnapshot {
  const all = said.map(written);
  return aHealthySnapshot({
    pull: aPull({
      url: "",
      author: account("author"),
      base: "main",
      createdAt: minute(0),
      updatedAt: minute(0),
    }),
    comments: all.filter(({ state }) => !state),
    reviews: all.flatMap(({ state, ...rest }) =>
      state ? { ...rest, state, commit: HEAD, submittedAt: rest.createdAt } : [],
    ),
    checks: [aCheck("passed")],
    ...change,
  });
}

/** What `readStatements` needs, with a model that knows what these phrases mean. */
export function aReader(meanings: Record<string, Meaning> = {}) {
  const prompts: string[] = [];
  const model: Model = {
    name: "test/model",
    async ask({ turns: [turn] }) {
      const prompt = turn && "text" in turn ? turn.text : "";
      prompts.push(prompt);
      return { usage: { ...NO_USAGE, calls: 1 }, text: JSON.stringify(readingsOf(prompt, meanings)) };
    },
  };
  return { model, mask: createMask([]), maxCalls: 20, prompts };
}
