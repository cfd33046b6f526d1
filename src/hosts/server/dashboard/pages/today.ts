import { html } from "hono/html";
import { refOf } from "../../../../domain/pull-sign.ts";
import type { ItemKind } from "../../../../engine/item-kinds.ts";
import { count } from "../../../../text/words.ts";
import { type Paged, paged } from "../paging.ts";
import {
  conversations,
  issuesLeftAlone,
  isUnderway,
  type NeedingPerson,
  needingPerson,
  openPulls,
} from "../read/items.ts";
import { recentSpend, totalOf } from "../read/spend.ts";
import { type Stalled, workInHand } from "../read/stalled.ts";
import { alarmsOf } from "./banners.ts";
import { capitalised, longDayOf, whole } from "./format.ts";
import { type Frame, type Html, linkTo } from "./layout.ts";
import type { Page } from "./page.ts";
import {
  badge,
  empty,
  figures,
  itemRow,
  list,
  NEED_BADGES,
  needText,
  nextMove,
  outLink,
  prose,
} from "./parts.ts";
import { costOf } from "./spend.ts";

/** Its rows are twice as tall as those of other lists. */
const NEEDS_SHOWN = 8;
const STALLED_SHOWN = 20;

/** Open items of which it is not known whom they wait for. */
type Unknown = { due: number; undecided: number };
/** Open items that a sweep has listed and chosen not to queue, so that they have no record. */
type LeftAlone = { pulls: number; issues: number };

type Today = {
  needs: Paged<NeedingPerson>;
  stalled: { rows: Stalled[]; total: number };
  unknown: Unknown;
  leftAlone: LeftAlone;
  pulls: number;
  underway: number;
  today: string;
  week: string;
};

export const todayPage: Page<Today> = {
  section: "/",
  async read({ records, repositories, health, now, page }) {
    const { stalled, due } = await workInHand(records, health.standings, now);
    const { pulls, unseen } = await openPulls(records, repositories);
    // Where issues are switched off, nothing would ever take one off the list.
    const isOff = new Set(health.standings.flatMap(({ scope, hasIssues }) => (hasIssues ? [] : scope)));
    const withIssues = repositories.filter(({ scope }) => !isOff.has(scope));
    const issues = await conversations(records, withIssues);
    const week = await recentSpend(records, repositories, now, 7);
    const needs = needingPerson([...pulls, ...issues]);
    const faults = needs.filter(({ need }) => need.kind === "fault" || need.kind === "security");
    const isListed = new Set(
      faults.map(({ repository, kind, number }) => `${repository.scope}/${kind}/${number}`),
    );
    const others = stalled.filter(({ key, isShared }) => !(isShared && key && isListed.has(key)));
    const undecided =
      pulls.filter(({ move, need }) => !move && !need).length +
      issues.filter(({ state, turn, need }) => state === "open" && turn === "reeve" && !need).length;
    return {
      needs: paged(needs, page, {}, NEEDS_SHOWN),
      stalled: { rows: others.slice(0, STALLED_SHOWN), total: others.length },
      unknown: { due, undecided },
      leftAlone: { pulls: unseen, issues: await issuesLeftAlone(records, withIssues, issues) },
      pulls: pulls.length,
      underway: issues.filter(isUnderway).length,
      today: costOf(totalOf(week.slice(-1))),
      week: costOf(totalOf(week)),
    };
  },
  render({ needs, stalled, unknown, leftAlone, pulls, underway, today, week }, frame) {
    const { health, repositories } = frame;
    if (repositories.length + health.standings.length + health.listingFaults.length === 0) {
      const advice =
        "Start the server as `reeve serve OWNER/NAME`, or install its App. This page fills after the first pass or delivery.";
      return { title: "Today", lead: longDayOf(frame.now), body: empty("No repository yet", advice) };
    }
    const to = (path: string) => linkTo(path, frame.chosen);
    const doubts = doubtsOf(unknown, frame);
    const total = needs.total + stalled.total;
    const quiet = doubts.length > 0 ? "Reeve cannot tell whether anything waits" : "Nothing is waiting";
    const nothing =
      doubts.length > 0
        ? empty("Not known to be clear", doubts.join(" "))
        : empty(
            "All clear",
            "The forge has just been read. What Reeve looks after is with its author, with CI or with Reeve, or is on hold.",
          );
    return {
      title: "Today",
      lead: `${longDayOf(frame.now)}. ${total === 0 ? quiet : `${count(total, "item is", "items are")} waiting`} for you.`,
      body: html`<h2>Needs a person</h2>
        ${total === 0 ? nothing : ""}
        ${
          needs.total === 0
            ? ""
            : list(needs, frame, (item) =>
                itemRow(item, frame, NEED_BADGES[item.need.kind], needText(item, item.need)),
              )
        }
        ${stalled.total === 0 ? "" : html`<ul class="card rows stalled">${stalled.rows.map(stalledRow)}</ul>`}
        ${stalled.total > STALLED_SHOWN ? html`<p class="aside quiet">And ${whole(stalled.total - STALLED_SHOWN)} more are stalled.</p>` : ""}
        ${total > 0 && doubts.length > 0 ? html`<p class="aside quiet">There may be more. ${prose(doubts.join(" "))}</p>` : ""}
        ${doubts.length === 0 && stalled.total === 0 ? notCounted(leftAlone, frame) : ""}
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

/** Why an empty list would prove nothing. */
function doubtsOf({ due, undecided }: Unknown, { health, unreadable }: Frame): string[] {
  const { standings } = health;
  const isAlarmed = alarmsOf(health).length > 0 || unreadable.length > 0;
  const doubts: [boolean, string][] = [
    [isAlarmed, "Reeve cannot see everything, for the reasons above."],
    [standings.length === 0, "No repository is served."],
    [due > 0, `Reeve has yet to finish its look at ${count(due, "item")}.`],
    [due === 0 && undecided > 0, `It is not known whom ${count(undecided, "item waits", "items wait")} for.`],
  ];
  return doubts.flatMap(([holds, doubt]) => (holds ? doubt : []));
}

/** What Reeve passes over by design. It would be a doubt for ever, so it is only named. */
function notCounted({ pulls, issues }: LeftAlone, { health }: Frame): Html | string {
  const parts = [
    pulls > 0 && `${count(pulls, "open pull request")} that had long been idle when Reeve came`,
    issues > 0 &&
      `${count(issues, "open issue")} that Reeve leaves alone, such as those that were idle when it came`,
    health.standings.some(({ hasIssues }) => !hasIssues) && "the issues of a repository where they are off",
  ].filter(Boolean);
  return parts.length > 0 ? html`<p class="aside quiet">Not counted: ${parts.join("; ")}.</p>` : "";
}

const KINDS: Record<ItemKind, string> = {
  pull: "pull request",
  issue: "issue",
  fix: "fix for issue",
  "pull-fix": "fix on pull request",
  revert: "revert of pull request",
  train: "merge train",
};

function stalledRow(one: Stalled): Html {
  const { kind, number, title, slug, url, why, lift, command } = one;
  const what = kind === "train" ? KINDS.train : `${KINDS[kind]} ${refOf({ number, url })}`;
  return html`<li class="row">
    <div>${badge(["bad", "Stalled"])}</div>
    <div>
      <h3><bdi>${title || capitalised(what)}</bdi></h3>
      <p class="quiet">${slug} · ${what}</p>
      <p>${prose(why)}</p>
      <p><strong>To do:</strong> ${prose(lift)}</p>
      ${kind === "train" ? html`<p>${outLink(url, "Open the pull requests")}</p>` : nextMove(one, command)}
    </div>
  </li>`;
}
