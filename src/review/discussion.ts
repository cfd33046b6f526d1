import { fenced, visibleCode, visibleProse } from "../text/prompt-text.ts";
import type { Mask } from "../text/secrets.ts";

/** A comment, and whose it is. */
export type Remark = { role: "reeve" | "maintainer" | "author"; login: string; body: string };

/** What was said about each finding, by its id, oldest first. */
export type Discussions = ReadonlyMap<string, Remark[]>;

const MAX_REMARK = 4_000;
const ROLES = { reeve: "Reeve, the reviewer", maintainer: "a maintainer", author: "the change's author" };

/** The newest that fit into `room` characters. Each has a fence of its own, so that it cannot pose as another's. */
export async function remarksText(
  label: string,
  remarks: Remark[],
  room: number,
  mask: Mask,
): Promise<string> {
  const texts: string[] = [];
  let left = room;
  for (const { role, login, body } of remarks.toReversed()) {
    const who = role === "reeve" ? ROLES.reeve : `${visibleCode(login)}, ${ROLES[role]}`;
    const text = `${label} by ${who}:\n${fenced("comment", await visibleProse(body, mask, Math.min(MAX_REMARK, room)))}`;
    left -= text.length;
    if (left < 0 && texts.length > 0) break;
    texts.unshift(text);
  }
  const omitted = remarks.length - texts.length;
  return [...(omitted > 0 ? [`(${omitted} earlier left out)`] : []), ...texts].join("\n");
}
