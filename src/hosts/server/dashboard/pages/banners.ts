import { html } from "hono/html";
import { HOW_TO_ADD_A_MODEL } from "../../../../app/views/review.ts";
import { groupBy } from "../../../../text/group-by.ts";
import type { Health, Standing, State } from "../read/health.ts";
import { ago } from "./format.ts";
import { prose } from "./prose.ts";

type Alarm = { title: string; why: string; cure: string; slug?: string };

const NAMES_SHOWN = 3;
const BANNERS_SHOWN = 6;

const STATES: Record<State, { short: string; title?: string; cure?: string }> = {
  read: { short: "" },
  "never-read": {
    short: "",
    title: "Not read yet",
    cure: "The first pass is still to come. If this stays, see the server's log.",
  },
  stale: {
    short: "out of date",
    title: "Not read lately",
    cure: "What is shown may be out of date. Check that its server runs, that `--interval` is short, and that `--workers` keep up.",
  },
  "not-served": {
    short: "not served",
    title: "No server polls it",
    cure: "What is shown may be out of date. Name each repository that you want polled, as in `reeve serve OWNER/NAME`.",
  },
  paused: { short: "paused", title: "Paused", cure: "Until then, what is shown goes out of date." },
  "rate-limited": {
    short: "rate-limited",
    title: "The forge's rate limit is reached",
    cure: "Reeve goes on when it lifts. If it keeps coming, use webhooks or a longer `--interval`.",
  },
  policy: {
    short: "broken policy",
    title: "The policy is broken",
    cure: "Until it is mended on the default branch, Reeve reviews nothing and reads no issue, not even a vulnerability report.",
  },
  unread: {
    short: "cannot be read",
    title: "Reeve cannot read the repository",
    cure: "It keeps trying. `reeve doctor` checks the forge's address, the token and the store.",
  },
};

/** Each reason why Reeve cannot work, or is not known to. With any of them, nothing is clear. */
export function alarmsOf({ standings, listingFaults, lacksModel }: Health): Alarm[] {
  const own = standings.flatMap(({ slug, state, why, isStoreLost, heldUpBy, spentCap }): Alarm[] => {
    const { title, cure = "" } = STATES[state];
    return [
      ...(title ? [{ slug, title, why, cure }] : []),
      // A missing model has its own banner.
      ...(lacksModel ? [] : heldUpBy).map((cause) => ({ ...HELD_UP, slug, why: cause })),
      // Once an item waits for the budget, the banner above says so.
      ...(spentCap && heldUpBy.length === 0 && !lacksModel
        ? [{ ...SPENT, slug, why: `\`budget.${spentCap}\` is used up.` }]
        : []),
      ...(isStoreLost ? [{ ...STORE_LOST, slug }] : []),
    ];
  });
  return [...listingFaults.map((why) => ({ ...UNLISTED, why })), ...own, ...(lacksModel ? [NO_MODEL] : [])];
}

const HELD_UP = { title: "Work is held up", cure: "Today lists what waits for that." };
const SPENT = {
  title: "Today's budget is spent",
  cure: "No model is asked before 00:00 UTC, unless you raise it in the policy.",
};
const UNLISTED = {
  title: "The App's repositories could not be listed",
  cure: "Reeve keeps trying. `reeve doctor` checks the App's id and key.",
};
const NO_MODEL = {
  title: "No model is set up",
  why: "Only the rules review pull requests, and no issue is answered.",
  cure: HOW_TO_ADD_A_MODEL,
};
const STORE_LOST = {
  title: "The store is new",
  why: "Reeve has worked here before, and has forgotten whom you blocked, so it merges nothing.",
  cure: "Restore the store, or block them again and comment `/reeve acknowledge` on any open pull request.",
};

function someOf(names: string[]): string {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

/** Repositories with one cause share a banner. */
export function banners(health: Health) {
  const groups = [...groupBy(alarmsOf(health), ({ title, why }) => `${title} ${why}`).values()];
  const banner = (group: Alarm[]) => {
    const [{ title, why, cure }] = group as [Alarm];
    const names = someOf(group.flatMap(({ slug }) => slug ?? []));
    return html`<div class="banner bad" role="alert">
      <p><strong>${title}${names ? html`: <bdi>${names}</bdi>` : ""}</strong></p>
      <p>${prose(why)} ${prose(cure)}</p>
    </div>`;
  };
  const rest = groups.slice(BANNERS_SHOWN);
  return html`${groups.slice(0, BANNERS_SHOWN).map(banner)}${
    rest.length > 0
      ? html`<details><summary>And ${rest.length} more</summary>${rest.map(banner)}</details>`
      : ""
  }`;
}

function lastRead({ slug, state, readAt, hasIssues }: Standing, now: Date) {
  const notes = [STATES[state].short, hasIssues ? "" : "issues are off"].filter(Boolean);
  const when = readAt
    ? html`read <time datetime="${readAt}">${ago(readAt, now)}</time>`
    : "no reading is known";
  return html`<li><bdi>${slug}</bdi>: ${when}${notes.map((note) => html` · <strong>${note}</strong>`)}</li>`;
}

/** When each repository was last read. Many are folded under the one that was read longest ago. */
export function lastReadings({ standings, left }: Health, now: Date) {
  const oldestFirst = standings.toSorted(
    (one, other) => Date.parse(one.readAt ?? "0") - Date.parse(other.readAt ?? "0"),
  );
  const lines = (some: Standing[]) => html`<ul>${some.map((one) => lastRead(one, now))}</ul>`;
  const rest = oldestFirst.slice(NAMES_SHOWN);
  const folded = new Set(rest);
  return html`<div class="readings quiet">
    ${lines(standings.filter((one) => !folded.has(one)))}
    ${rest.length > 0 ? html`<details><summary>${rest.length} more, read no earlier</summary>${lines(rest)}</details>` : ""}
    ${left.length > 0 ? html`<p>No longer served, and shown only if chosen in the menu: <bdi>${someOf(left.map(({ slug }) => slug))}</bdi></p>` : ""}
  </div>`;
}
