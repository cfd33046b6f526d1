// Reeve's commits on someone's branch are known twice over. The record outlasts a rewritten history, and a
// trailer in the message outlasts the store, and the pull request. A forged trailer only asks for an approval.
import type { Forge } from "../adapters/forge/port.ts";
import { comesFrom } from "../domain/pull.ts";
import type { PullFacts } from "./facts.ts";
import type { PullRecord } from "./record.ts";
import { isLasting } from "./stack.ts";

const KEPT_KEYS = 20;
const TRAILER = /^[ \t]*Reeve-Commit: ([0-9a-f]{16})[ \t\r]*$/gm;

export const withTrailer = (message: string, key: string) => `${message.trimEnd()}\n\nReeve-Commit: ${key}`;

export const keysIn = (message: string) => [...message.matchAll(TRAILER)].flatMap(([, key]) => key ?? []);

export const hasOwnCommits = ({ ownCommits = [] }: PullRecord) => ownCommits.length > 0;

export function withOwnCommits(record: PullRecord, keys: string[]): PullRecord {
  if (keys.length === 0) return record;
  return { ...record, ownCommits: [...new Set([...(record.ownCommits ?? []), ...keys])].slice(-KEPT_KEYS) };
}

/** The forge is asked once for each head and target. */
export async function ownKeysOn(
  { pull, setup, record }: Pick<PullFacts, "pull" | "setup" | "record">,
  { pullBranches, repository }: Forge,
): Promise<string[]> {
  const read = record.inspection?.subject;
  if (read?.head === pull.head && read.base === pull.base) return [];
  // A release holds commits that were approved when they landed on its branch.
  if (comesFrom(pull, repository) && isLasting(pull.headBranch, repository, setup.policy)) return [];
  return ((await pullBranches?.commits(pull)) ?? []).flatMap(({ message }) => keysIn(message));
}
