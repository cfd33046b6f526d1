import type { Account } from "../domain/account.ts";
import type { Problem } from "../domain/blocker.ts";
import type { Comment } from "../domain/comment.ts";
import type { Review } from "../domain/pull.ts";
import { outline } from "./reading/markdown/outline.ts";
import type { Reading, Speaker } from "./reading/reading.ts";
import { loginOf, type Track } from "./speakers.ts";

/** A comment or a review's body. */
export type Remark = {
  id: string;
  author: Account | null;
  body: string;
  writtenAt: string;
  /** Its last edit, or else its writing. */
  at: string;
  url: string;
  stance?: Review["state"];
};

export type Heard = Remark & { reading: Reading };
export type Reader = (body: string, speaker: Speaker, id: string) => Reading;

/** A saved file may lack a time, which then comes before every other. */
export const timeOf = (at: string) => Date.parse(at) || 0;

/** What still counts as said, oldest first. */
export function remarksOf(comments: Comment[], reviews: Review[]): Remark[] {
  const fromReviews = reviews
    .map(reviewRemarkOf)
    .filter(({ stance, body }) => (stance === "commented" ? body.trim() : stance !== "dismissed"));
  // Reviews go first, so that an objection in the same second as an approval outlives it.
  return [...fromReviews, ...comments.filter(({ hidden }) => !hidden).map(remarkOf)].sort(
    (one, other) => timeOf(one.at) - timeOf(other.at),
  );
}

export function reviewRemarkOf({ submittedAt, state, ...review }: Review): Remark {
  // Hiding a review hides its words, and leaves its stance.
  const body = review.hidden ? "" : review.body;
  return {
    ...remarkOf({ ...review, id: `review-${review.id}`, body, createdAt: submittedAt }),
    stance: state,
  };
}

export function remarkOf({ id, author, body, createdAt, editedAt, url }: Comment): Remark {
  // A draft can be edited before it is published.
  const at = editedAt !== null && timeOf(editedAt) >= timeOf(createdAt) ? editedAt : createdAt;
  return { id, author, body, writtenAt: createdAt, at, url };
}

/** Reads a remark. A review's stance outranks its words. */
export function hear(remark: Remark, track: Track, read: Reader): Heard {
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
  const groups = new Map<string | T, T[]>();
  for (const remark of remarks) {
    const key = remark.author ? `${remark.author.id} ${toolOf(remark)}` : remark;
    const group = groups.get(key) ?? [];
    group.push(remark);
    groups.set(key, group);
  }
  return [...groups.values()];
}

const MAX_QUOTED = 2_000;

/** Its first words without their markup: more than is shown, so that a secret is masked before it is cut. */
export function openingOf(body: string): string {
  const words = outline(body).passages.map(({ text }) => text);
  return (words.join("\n").trim() || body.trim()).slice(0, MAX_QUOTED);
}

/** What it asks for; where the reading lists nothing, its own words. */
export function problemsOf({ reading, body }: Heard): Problem[] {
  if (reading.problems.length > 0) return reading.problems;
  const text = reading.verdict === "unsure" && reading.words ? reading.words : openingOf(body);
  return text ? [{ text }] : [];
}
