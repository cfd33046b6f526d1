import { bytesText } from "../text/words.ts";

/** Outside refs/heads, so that it is never cloned and starts no workflow. */
export const STATE_REF = "refs/reeve/state";
/** What the names of the refs that `prove` makes start with. */
export const SCRATCH_REFS = "refs/reeve/scratch-";

const LIMIT_MB = 16;
/** In bytes of the text. */
export const STATE_LIMIT = LIMIT_MB * 2 ** 20;
const WARNED_FROM = 0.6 * STATE_LIMIT;

export const isFilling = (bytes: number) => bytes >= WARNED_FROM;

export const roomText = (bytes: number) =>
  `${bytesText(bytes)} of ${LIMIT_MB} MB (${Math.floor((100 * bytes) / STATE_LIMIT)}%)`;

export const MOVE_THE_STATE =
  "If that is not enough, move the state to SQLite or PostgreSQL with `reeve store copy`, and run Reeve as a server.";

export const howToMakeRoom = (slug: string) =>
  `With REEVE_STATE_KEY set, run \`reeve store prune --repo ${slug}\`, which has a --dry-run. ${MOVE_THE_STATE}`;

export const fillingText = (bytes: number) =>
  `The state on ${STATE_REF} takes ${roomText(bytes)}. Once that is full, Reeve can save nothing, and merges nothing.`;

/** One text on a git ref of a repository: what a forge offers, and what the git-ref store is built on. */
export interface StateRef {
  /** The commit that the ref is at. Undefined if there is no such ref. It may lag behind a write. */
  tip(): Promise<string | undefined>;
  /** Undefined if the commit holds no state. */
  read(commit: string): Promise<string | undefined>;
  /**
   * Moves the ref to a commit with that text, only if it is still at `expected`, and gives the commit.
   * A rejection does not say whether it moved, or whether another writer came first: read it again.
   */
  swap(expected: string | undefined, text: string): Promise<string>;
  /**
   * Makes the calls of `swap` on a scratch ref, and rejects unless the right ones moved it and the stale
   * ones were refused. `leftOver` names that ref if it could not be removed.
   */
  prove(): Promise<{ leftOver: string | undefined }>;
}
