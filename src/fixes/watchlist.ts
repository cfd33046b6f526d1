import { z } from "zod";
import type { Issue } from "../domain/issue.ts";
import { SECOND } from "../engine/backoff.ts";
import { Document, keyOf } from "../engine/documents.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { digest } from "../text/digest.ts";

const MAX_VERSIONS = 20;

/** An issue as Reeve saw it while it may have held an order. `text` is a digest of its title and body. */
const IssueVersion = z.object({ updatedAt: z.string(), comments: z.number(), text: z.string() });
export type IssueVersion = z.infer<typeof IssueVersion>;

export const Watchlist = z.object({
  format: z.literal(1),
  /** By the issue's number, oldest first. */
  issues: z.record(z.string().regex(/^\d+$/), z.array(IssueVersion)),
});
export type Watchlist = z.infer<typeof Watchlist>;

const documentOf = ({ store, forge }: Wiring) =>
  new Document<Watchlist>(store, keyOf(forge, "fix-agenda"), {
    schema: Watchlist,
    empty: { format: 1, issues: {} },
  });

const textOf = ({ title, body }: Issue) => digest([title, body]).slice(0, 32);

/** The issues on which a fix may be owed, so that a poll asks the forge about no others. */
export async function watchedIssues(wiring: Wiring): Promise<Map<number, IssueVersion[]>> {
  const { issues } = (await documentOf(wiring).load()).value;
  return new Map(Object.entries(issues).map(([issue, versions]) => [Number(issue), versions]));
}

export async function watchIssue(wiring: Wiring, issue: Issue): Promise<void> {
  const version = { updatedAt: issue.updatedAt, comments: issue.commentCount, text: textOf(issue) };
  await documentOf(wiring).amend((watchlist) => {
    const known = watchlist.issues[issue.number] ?? [];
    const versions = digest(known.at(-1) ?? null) === digest(version) ? known : [...known, version];
    return { ...watchlist, issues: { ...watchlist.issues, [issue.number]: versions.slice(-MAX_VERSIONS) } };
  });
}

/** It stays if it has been seen anew meanwhile. */
export async function unwatchIssue(wiring: Wiring, issue: number, versions: IssueVersion[]): Promise<void> {
  await documentOf(wiring).amend((watchlist) => {
    const { [issue]: present = [], ...others } = watchlist.issues;
    return digest(present) === digest(versions) ? { ...watchlist, issues: others } : watchlist;
  });
}

/**
 * For a forge that keeps no log of edits: whether the issue read as it does now when the order was the last thing
 * to have happened to it. The forge may date the order and the issue's update a second apart.
 */
export function wasSeenAsItIs(issue: Issue, orderedAt: string, versions: IssueVersion[]): boolean {
  const atOrder = [...versions, { updatedAt: issue.updatedAt, text: textOf(issue) }].filter(
    ({ updatedAt }) => Math.abs(Date.parse(updatedAt) - Date.parse(orderedAt)) <= SECOND,
  );
  return atOrder.length > 0 && atOrder.every(({ text }) => text === textOf(issue));
}
