import { html } from "hono/html";
import { type Figures, figuresOf } from "../../../../app/stats.ts";
import { SECOND } from "../../../../engine/backoff.ts";
import type { Ending } from "../../../../issues/next.ts";
import { count } from "../../../../text/words.ts";
import { type Paged, paged } from "../paging.ts";
import { type Conversation, conversations, isUnderway } from "../read/items.ts";
import { duration, whole } from "./format.ts";
import type { Page } from "./page.ts";
import { type Badge, empty, figures, itemRow, list, prose } from "./parts.ts";

const ENDINGS: Record<Ending, Badge> = {
  settled: ["good", "Settled"],
  "timed-out": ["plain", "Timed out"],
  "single-reply": ["plain", "Answered"],
  "handed-over": ["plain", "Handed over"],
  "stepped-back": ["plain", "Stepped back"],
};

export function conversationBadge(one: Conversation): Badge {
  if (one.need) return ["wait", "Needs you"];
  if (isUnderway(one)) return ["plain", one.turn === "reeve" ? "Reeve's turn" : "Their turn"];
  if (one.conversation && one.conversation !== "open") return ENDINGS[one.conversation];
  return ["plain", one.state === "open" ? "Left to you" : "Closed"];
}

export const conversationsPage: Page<Figures & { issues: Paged<Conversation>; underway: number }> = {
  section: "/issues",
  async read({ records, repositories, page }) {
    const all = await conversations(records, repositories);
    return { ...figuresOf(all), issues: paged(all, page), underway: all.filter(isUnderway).length };
  },
  render({ issues, underway, completionRate, replies }, frame) {
    const heading = {
      title: "Conversations",
      lead: "The issues that Reeve has answered, and whose turn it is.",
    };
    if (issues.total === 0)
      return {
        ...heading,
        body: empty(
          "None yet",
          "Reeve answers new issues. Comment `/reeve triage` on an old one to opt it in.",
        ),
      };
    const row = (one: Conversation) =>
      itemRow(
        one,
        frame,
        conversationBadge(one),
        html`<p>${prose(one.need?.why ?? one.hold ?? one.reason)}</p>`,
      );
    return {
      ...heading,
      body: html`${figures([
        ["Under way", whole(underway)],
        [
          "Ended with no maintainer",
          completionRate === null ? "None yet" : `${Math.round(completionRate * 100)}%`,
        ],
        ["Replies", whole(replies.count)],
        [
          "Median time to reply",
          replies.medianSeconds === null ? "None yet" : duration(replies.medianSeconds * SECOND),
        ],
      ])}
        <h2>${count(issues.total, "issue")}</h2>
        ${list(issues, frame, row)}`,
    };
  },
};
