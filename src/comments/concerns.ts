// What a report shows of a conversation. The gate goes by statements.ts, which is stricter.

import { type Account, isSameAccount } from "../domain/account.ts";
import type { Comment } from "../domain/comment.ts";
import type { Problem } from "../domain/problem.ts";
import type { Thread } from "../domain/pull.ts";
import { groupBy } from "../text/group-by.ts";
import type { Reader, Reading } from "./reading.ts";
import { openingOf, type Remark, remarkOf, timeOf } from "./remarks.ts";
import { loginOf, type Track } from "./speakers.ts";

export type ReadRemark = Remark & { reading: Reading };

/** Reads a remark. A review's stance outranks its words. */
export function readRemark(remark: Remark, track: Track, read: Reader): ReadRemark {
  const reading = read(remark.body, { login: loginOf(remark.author), track }, remark.id);
  if (remark.stance === "changes-requested") {
    return { ...remark, reading: { ...reading, verdict: "blocking", isNotice: false, isRelease: false } };
  }
  if (remark.stance !== "approved") return { ...remark, reading };
  // "Approved, but fix X first" is neither an objection nor safe to pass over.
  const despite = track === "ci" || reading.isHold ? "blocking" : "unsure";
  const verdict = reading.verdict === "blocking" ? despite : "clear";
  return { ...remark, reading: { ...reading, verdict, isNotice: false, isRelease: true } };
}

/** Deleted accounts cannot be told apart, so none of them speaks for another. */
export function bySpeaker<T extends Remark>(remarks: T[], toolOf = (_: T) => ""): T[][] {
  const keyOf = (remark: T) => (remark.author ? `${remark.author.id} ${toolOf(remark)}` : remark);
  return [...groupBy(remarks, keyOf).values()];
}

/** What it asks for; where the reading lists nothing, its own words. */
export function problemsOf({ reading, body }: ReadRemark): Problem[] {
  if (reading.problems.length > 0) return reading.problems;
  const text = reading.verdict === "unsure" && reading.words ? reading.words : openingOf(body);
  return text ? [{ text }] : [];
}

/** The newest of some bots' remarks that is more than a notice. Older ones are never read. */
export function latestReport(remarks: Remark[], read: Reader): ReadRemark | undefined {
  for (const remark of remarks.toReversed()) {
    const one = readRemark(remark, "ci", read);
    if (!one.reading.isNotice) return one;
  }
  return undefined;
}

/**
 * People's blocking and unsure remarks that their writers have not since taken back; the rest are never read.
 * The pull request's author describes problems in order to fix them, so from the author only a plain hold counts.
 */
export function openConcerns(remarks: Remark[], pullAuthor: Account | null, read: Reader): ReadRemark[] {
  return bySpeaker(remarks).flatMap((own) => {
    const open: ReadRemark[] = [];
    let releasedAt = Number.NEGATIVE_INFINITY;
    for (const remark of own.toReversed()) {
      if (timeOf(remark.at) <= releasedAt) break;
      const one = readRemark(remark, "human", read);
      const { verdict, isHold, isRelease } = one.reading;
      if (isHold) open.push({ ...one, reading: { ...one.reading, verdict: "blocking" } });
      else if (verdict !== "clear" && !isSameAccount(one.author, pullAuthor)) open.push(one);
      // Mending a typo in an old approval takes back nothing that was said since.
      if (isRelease) releasedAt = Math.max(releasedAt, timeOf(one.writtenAt));
    }
    return open.reverse();
  });
}

/** Unresolved threads on code that has not changed since, without their hidden comments. */
export function openThreads(threads: Thread[]): Thread[] {
  return threads
    .filter(({ resolved, outdated }) => !resolved && !outdated)
    .map((thread) => ({ ...thread, comments: thread.comments.filter(({ hidden }) => !hidden) }));
}

/** The replies that object and were not taken back. In a thread of Reeve's own, nothing else blocks. */
export function objectionsIn(replies: Comment[], pullAuthor: Account | null, read: Reader): Comment[] {
  const objections = openConcerns(replies.map(remarkOf), pullAuthor, read).filter(
    ({ reading }) => reading.verdict === "blocking",
  );
  const isObjection = new Set(objections.map(({ writtenAt, body }) => writtenAt + body));
  return replies.filter(({ createdAt, body }) => isObjection.has(createdAt + body));
}

/** `comment` is the one that speaks for the thread. */
export function threadProblem(
  { path, line, side }: Thread,
  comment: Comment,
  track: Track,
  read: Reader,
): Problem {
  const source = loginOf(comment.author);
  // A bot's comment opens with badges and markup, so its finding is the better summary.
  const finding =
    track === "ci" ? read(comment.body, { login: source, track }, comment.id).problems[0] : undefined;
  const text = finding?.text ?? openingOf(comment.body);
  return { text, ...(path && { path }), ...(line !== null && { line }), ...(side && { side }) };
}
