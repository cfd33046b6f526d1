import { html } from "hono/html";
import { count } from "../../../../text/words.ts";
import type { Health } from "../read/health.ts";
import type { Repository } from "../read/records.ts";
import { banners, lastReadings } from "./banners.ts";
import { timeOf } from "./format.ts";
import { priorityKey } from "./priorities.ts";
import { SECTIONS } from "./sections.ts";

export type Html = ReturnType<typeof html>;

const KEYS_SHOWN = 5;

export type Frame = {
  section: keyof typeof SECTIONS;
  repositories: Repository[];
  chosen: Repository | undefined;
  /** The keys of the records that were left out. */
  unreadable: string[];
  health: Health;
  now: Date;
};
export type Content = { title: string; lead: Html | string; body: Html | string };

export const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" rx="8" fill="#23694f"/><path d="M11 24V8h6a4.5 4.5 0 0 1 0 9h-6m6 0 5 7" fill="none" stroke="#fff" stroke-width="3" stroke-linecap="round" stroke-linejoin="round"/></svg>`;

export function linkTo(path: string, repository?: Repository, page = 1): string {
  const query = new URLSearchParams();
  if (repository) query.set("repo", repository.scope);
  if (page > 1) query.set("page", String(page));
  return query.size > 0 ? `${path}?${query}` : path;
}

export const notice = (title: string, lead: string): Content => ({ title, lead, body: "" });

export function layout(frame: Frame, { title, lead, body }: Content): Html {
  const tabs = Object.entries(SECTIONS).map(
    ([path, name]) =>
      html`<a href="${linkTo(path, frame.chosen)}" aria-current="${path === frame.section ? "page" : "false"}">${name}</a>`,
  );
  return html`<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="color-scheme" content="light dark">
  <title>${title} · Reeve</title>
  <link rel="stylesheet" href="/dashboard.css">
  <link rel="icon" href="/dashboard.svg">
</head>
<body>
  <a class="skip" href="#main">Skip to content</a>
  <header class="top"><div class="column">
    <span class="brand"><img src="/dashboard.svg" alt="" width="26" height="26">Reeve</span>
    <nav class="tabs" aria-label="Sections">${tabs}</nav>
    ${chooser(frame)}
  </div></header>
  <main id="main" class="column" tabindex="-1">
    <h1>${title}</h1>
    <p class="lead">${lead}</p>
    ${lastReadings(frame.health, frame.now)}
    ${banners(frame.health)}
    ${leftOut(frame.unreadable)}
    ${body}
    ${frame.section === "/pulls" ? priorityKey() : ""}
  </main>
  <footer class="column">
    Read from the store on ${timeOf(frame.now)}. Times are in UTC. Each item is as Reeve last saw it.
  </footer>
</body>
</html>`;
}

function chooser({ repositories, chosen, section }: Frame): Html | string {
  if (repositories.length < 2) return "";
  const choice = (one?: Repository) =>
    html`<a href="${linkTo(section, one)}" aria-current="${String(one?.scope === chosen?.scope)}">
      ${one?.slug ?? "All repositories"} <small>${one?.scope.split("/")[0]}</small>
    </a>`;
  return html`<details class="where">
    <summary>${chosen?.slug ?? "All repositories"}</summary>
    <nav aria-label="Repositories">${choice()}${repositories.map(choice)}</nav>
  </details>`;
}

function leftOut(keys: string[]): Html | string {
  if (keys.length === 0) return "";
  return html`<p class="warning" role="note">
    <strong>${count(keys.length, "record")} could not be read, so this page is incomplete.</strong>
    Upgrade Reeve if a newer one shares this store, or restore a backup.
    ${keys.slice(0, KEYS_SHOWN).map((key) => html`<code>${key}</code> `)}
  </p>`;
}
