import { html } from "hono/html";
import { count } from "../../../../text/words.ts";
import { type Paged, paged } from "../paging.ts";
import { conversations, isUnderway, type NeedingPerson, needingPerson, openPulls } from "../read/items.ts";
import { recentSpend, totalOf } from "../read/spend.ts";
import { longDayOf, whole } from "./format.ts";
import { linkTo } from "./layout.ts";
import type { Page } from "./page.ts";
import { empty, figures, itemRow, list, NEED_BADGES, needText } from "./parts.ts";
import { costOf } from "./spend.ts";

type Today = { needs: Paged<NeedingPerson>; pulls: number; underway: number; today: string; week: string };

export const todayPage: Page<Today> = {
  section: "/",
  async read({ records, repositories, now, page }) {
    const { pulls } = await openPulls(records, repositories);
    const issues = await conversations(records, repositories);
    const week = await recentSpend(records, repositories, now, 7);
    return {
      needs: paged(needingPerson([...pulls, ...issues]), page),
      pulls: pulls.length,
      underway: issues.filter(isUnderway).length,
      today: costOf(totalOf(week.slice(-1))),
      week: costOf(totalOf(week)),
    };
  },
  render({ needs, pulls, underway, today, week }, frame) {
    if (frame.repositories.length === 0) {
      const advice =
        "Start the server as `reeve serve OWNER/NAME`, or install its App. This page fills after the first pass.";
      return { title: "Today", lead: longDayOf(frame.now), body: empty("No repository yet", advice) };
    }
    const to = (path: string) => linkTo(path, frame.chosen);
    const waiting =
      needs.total === 0 ? "Nothing is waiting" : `${count(needs.total, "item is", "items are")} waiting`;
    return {
      title: "Today",
      lead: `${longDayOf(frame.now)}. ${waiting} for you.`,
      body: html`<h2>Needs a person</h2>
        ${
          needs.total === 0
            ? empty("All clear", "What is open is with its author, with CI or with Reeve, or is on hold.")
            : list(needs, frame, (item) =>
                itemRow(item, frame, NEED_BADGES[item.need.kind], needText(item, item.need)),
              )
        }
        <h2>At a glance</h2>
        ${figures([
          ["Open pull requests", whole(pulls), to("/pulls")],
          ["Conversations under way", whole(underway), to("/issues")],
          ["Spent today", today, to("/spend")],
          ["Spent in 7 days", week, to("/spend")],
        ])}`,
    };
  },
};
