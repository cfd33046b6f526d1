// The search box and the filters above a list.

import { html } from "hono/html";
import { refOf } from "../../../../domain/pull-sign.ts";
import type { Asked } from "../paging.ts";
import { type Numbered, numbered, numberIn } from "../read/search.ts";
import { type Frame, type Html, linkTo } from "./layout.ts";
import { type PageRequest, Redirect } from "./page.ts";

/** By the value in the address. The first is the default. */
export type Choices<T> = Record<string, [label: string, keeps: (row: T) => boolean]>;
/** By the name in the address. */
export type Filters<T> = Record<string, { label: string; choices: Choices<T> }>;

/** A value that is none of the choices gives the default. */
export function askedIn<T>(query: PageRequest["query"], filters: Filters<T>): Asked {
  const chosen = Object.entries(filters).flatMap(([name, { choices }]) => {
    const value = query[name] ?? "";
    return Object.keys(choices).indexOf(value) > 0 ? [[name, value]] : [];
  });
  const q = query.q?.trim();
  return { ...(q && { q }), ...Object.fromEntries(chosen) };
}

export function filtered<T>(rows: T[], filters: Filters<T>, asked: Asked): T[] {
  const tests = Object.entries(filters).map(
    ([name, { choices }]) => (choices[asked[name] ?? ""] ?? Object.values(choices)[0])?.[1],
  );
  return rows.filter((row) => tests.every((keeps) => keeps?.(row)));
}

/** A number leads to its item, whatever the filters. If several have it, it gives those. */
export async function jump({ records, repositories }: PageRequest, { q = "" }: Asked): Promise<Numbered[]> {
  const number = numberIn(q);
  const found = number === undefined ? [] : await numbered(records, repositories, number, q);
  const [only, other] = found;
  if (only && !other) throw new Redirect(pathOf(only));
  return found;
}

const pathOf = ({ kind, number, repository }: Numbered) => linkTo(`/${kind}/${number}`, repository);

export function whichOne(found: Numbered[]): Html {
  const row = (one: Numbered) => html`<li class="padded">
    <h3><a href="${pathOf(one)}"><bdi>${one.title}</bdi></a></h3>
    <p class="quiet">${one.repository.slug} · ${refOf(one)} · ${one.state}</p>
  </li>`;
  const sharesRepository = new Set(found.map(({ repository }) => repository.scope)).size < found.length;
  return html`<h2>${found.length} ${sharesRepository ? "items" : "repositories"} have that number</h2><ul class="card rows">${found.map(row)}</ul>`;
}

export function finder<T>(frame: Frame, hint: string, filters: Filters<T>, asked: Asked): Html {
  const select = ([name, { label, choices }]: [string, Filters<T>[string]]) =>
    html`<div><label for="${name}">${label}</label><select id="${name}" name="${name}">${Object.entries(
      choices,
    ).map(
      ([value, [words]]) =>
        html`<option value="${value}" ${asked[name] === value ? "selected" : ""}>${words}</option>`,
    )}</select></div>`;
  // Without `autocomplete`, going back would show the next page's words above this one's rows.
  return html`<form class="finder" role="search" method="get" action="${frame.section}" autocomplete="off">
    ${frame.chosen ? html`<input type="hidden" name="repo" value="${frame.chosen.scope}">` : ""}
    <div class="words"><label for="q">${hint}</label><input id="q" type="search" name="q" value="${asked.q ?? ""}" maxlength="200" autocapitalize="none" spellcheck="false"></div>
    ${Object.entries(filters).map(select)}
    <button>Search</button>
  </form>`;
}

export function noMatch(frame: Frame, { q }: Asked = {}, wider?: Html): Html {
  const number = numberIn(q ?? "");
  return html`<div class="card empty"><h3>Nothing matches</h3>
    ${number === undefined ? "" : html`<p>Reeve has no record of ${q?.startsWith("!") ? "!" : "#"}${number}.</p>`}
    <p>${wider} <a href="${linkTo(frame.section, frame.chosen)}">Clear the search</a></p>
  </div>`;
}
