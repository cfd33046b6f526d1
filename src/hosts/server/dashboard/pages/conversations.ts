import { html } from "hono/html";
import { type ConversationFigures, conversationFigures } from "../../../../app/stats/conversations.ts";
import { SECOND } from "../../../../engine/backoff.ts";
import type { Ending } from "../../../../issues/next.ts";
import { count } from "../../../../text/words.ts";
import { type Paged, paged } from "../paging.ts";
import { type Conversation, conversations, isUnderway } from "../read/items.ts";
import { itemTexts, type Numbered } from "../read/search.ts";
import { askedIn, type Filters, filtered, finder, jump, noMatch, whichOne } from "./finder.ts";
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

const isTurnOf = (turn: Conversation["turn"]) => (one: Conversation) =>
  !one.need && isUnderway(one) && one.turn === turn;

const FILTERS: Filters<Conversation> = {
  state: {
    label: "Show",
    choices: {
      all: ["All", () => true],
      "needs-you": ["Needs you", ({ need }) => need !== null],
      reeve: ["Reeve's turn", isTurnOf("reeve")],
      creator: ["Their turn", isTurnOf("creator")],
      open: ["Open", ({ state }) => state === "open"],
      closed: ["Closed", ({ state }) => state !== "open"],
    },
  },
};

type Conversations = ConversationFigures & {
  issues: Paged<Conversation>;
  underway: number;
  numbered: Numbered[];
};

export const conversationsPage: Page<Conversations> = {
  section: "/issues",
  async read(request) {
    const { records, repositories, page, query, search } = request;
    const asked = askedIn(query, FILTERS);
    const numbered = await jump(request, asked);
    const all = await conversations(records, repositories);
    const found = await search(filtered(all, FILTERS, asked), asked.q ?? "", itemTexts);
    return {
      ...conversationFigures(all),
      issues: paged(found, page, asked),
      numbered,
      underway: all.filter(isUnderway).length,
    };
  },
  render({ issues, numbered, underway, completionRate, replies }, frame) {
    const heading = {
      title: "Conversations",
      lead: "The issues that Reeve has answered, and whose turn it is.",
    };
    const isNarrowed = Object.keys(issues.asked).length > 0;
    if (issues.total === 0 && !isNarrowed)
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
    const results = html`<h2>${count(issues.total, "issue")}</h2>
      ${issues.total === 0 ? noMatch(frame, issues.asked) : list(issues, frame, row)}`;
    const totals = figures([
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
    ]);
    return {
      ...heading,
      body: html`${isNarrowed || issues.page > 1 ? "" : totals}
        ${finder(frame, "Title, author or number", FILTERS, issues.asked)}
        ${numbered.length > 0 ? whichOne(numbered) : results}`,
    };
  },
};
