import type { Account } from "./account.ts";

export type Comment = {
  id: string;
  /** Null when the account was deleted. */
  author: Account | null;
  body: string;
  /** Times are ISO 8601 in UTC, by the forge's clock. */
  createdAt: string;
  /** A saved file gave no time, so `createdAt` only keeps the order. */
  isUndated?: true;
  editedAt: string | null;
  /** Hidden by a moderator or by its author. */
  hidden: boolean;
  /** Its words are not for everyone, so `body` only stands in for them. */
  isWithheld?: true;
  url: string;
};

export function laterOf(time: string, other: string | null | undefined): string {
  return other && Date.parse(other) > Date.parse(time) ? other : time;
}
