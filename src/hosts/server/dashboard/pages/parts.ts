import { html } from "hono/html";
import type { Need } from "../../../../domain/overview.ts";
import { refOf, signAt } from "../../../../domain/pull-sign.ts";
import type { Paged } from "../paging.ts";
import type { Item } from "../read/items.ts";
import { ago } from "./format.ts";
import { type Frame, type Html, linkTo } from "./layout.ts";
import { pager } from "./pager.ts";
import { prose } from "./prose.ts";

export type Tone = "good" | "wait" | "bad" | "plain";
export type Badge = [tone: Tone, words: string];

export const NEED_BADGES: Record<Need["kind"], Badge> = {
  security: ["bad", "Security"],
  fault: ["bad", "Fault"],
  decide: ["wait", "Decide"],
  "hand-over": ["wait", "Handed over"],
  admit: ["wait", "Admit"],
  merge: ["good", "Merge"],
  close: ["plain", "Close"],
};

export const badge = ([tone, words]: Badge) => html`<span class="badge ${tone}">${words}</span>`;

export { prose };

const pathOf = ({ kind, number, repository }: Item) => linkTo(`/${kind}/${number}`, repository);

/** The address is the forge's word, so it may have any scheme. */
export function outLink(url: string | undefined, words: string): Html | string {
  return url && /^https?:\/\//i.test(url)
    ? html`<a class="out" href="${url}" rel="noreferrer">${words}</a>`
    : "";
}

export const forgeLink = ({ url, number }: Pick<Item, "url" | "number">) =>
  outLink(url, `Open ${refOf({ url, number })} on the forge`);

export function byline(item: Item, { now, health, repositories, chosen, section }: Frame): Html {
  const isPaused = health.standings.some(
    ({ scope, state }) => scope === item.repository.scope && state === "paused",
  );
  const { repository, kind, author, createdAt } = item;
  // A phone leaves out what the rest of the page says.
  const isOnly = !isPaused && (chosen !== undefined || repositories.length === 1);
  const said = (isKnown: boolean, words: string) =>
    isKnown ? html`<span class="wide">${words}</span>` : words;
  return html`${said(isOnly, `${repository.slug}${isPaused ? " (paused)" : ""} ·`)}
    ${said(section === `/${kind}`, kind === "issues" ? "issue" : `${signAt(item.url) === "!" ? "merge" : "pull"} request`)} ${refOf(item)} ·
    <bdi>${author ?? "a deleted account"}</bdi> · opened ${ago(createdAt, now)}`;
}

export function itemRow(item: Item, frame: Frame, state: Badge, body: Html): Html {
  return html`<li class="row">
    <div>${badge(state)}</div>
    <div>
      <h3><a href="${pathOf(item)}"><bdi>${item.title}</bdi></a></h3>
      <p class="quiet">${byline(item, frame)}</p>
      ${body}
    </div>
  </li>`;
}

/** One click selects the command, since the pages have no script. */
export function commandToCopy(command: string, where: Html | string): Html {
  return html`<p class="command"><code>${command}</code> <span class="quiet">${where}</span></p>`;
}

/** A comment that moves it on, with a link to where it goes. Where none does, the command that tells more. */
export function nextMove(
  at: { url: string; slug: string; number: number },
  command: string | undefined,
  proviso = "",
): Html {
  const { url, slug, number } = at;
  if (command) return commandToCopy(command, html`${outLink(url, `Post it on ${refOf(at)}`)}${proviso}`);
  return commandToCopy(
    // Unquoted, a shell would take `!7` for the seventh command of its history.
    `reeve explain ${signAt(url) === "!" ? `'${slug}!${number}'` : `${slug}#${number}`}`,
    html`<span class="wide">in a terminal says more.</span> ${forgeLink(at)}`,
  );
}

export function needText({ url, repository, number }: Item, { kind, why, lift, command }: Need): Html {
  return html`<p>${prose(why)}</p><p><strong>To do:</strong> ${prose(lift)}</p>
    ${nextMove({ url, slug: repository.slug, number }, command, kind === "security" ? " if it is no vulnerability" : "")}`;
}

export function empty(heading: string, advice: string): Html {
  return html`<div class="card empty"><h3>${heading}</h3><p>${prose(advice)}</p></div>`;
}

export function figures(all: [name: string, value: string, link?: string][]): Html {
  const figure = ([name, value, link]: (typeof all)[number]) =>
    html`<div class="card"><dt>${link ? html`<a href="${link}">${name}</a>` : name}</dt><dd>${value}</dd></div>`;
  return html`<dl class="figures">${all.map(figure)}</dl>`;
}

export function list<T>(listed: Paged<T>, frame: Frame, row: (one: T) => Html): Html {
  return html`<div id="list">
    ${pager(listed, frame, "Pages")}<ul class="card rows">${listed.rows.map(row)}</ul>${pager(listed, frame, "Pages, after the list")}
  </div>`;
}
