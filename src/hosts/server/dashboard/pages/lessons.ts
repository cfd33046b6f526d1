import { html } from "hono/html";
import { LESSONS, type Lesson, Lessons } from "../../../../lessons/record.ts";
import { count } from "../../../../text/words.ts";
import { type Paged, paged } from "../paging.ts";
import { nameOf, type Repository } from "../read/records.ts";
import { askedIn, finder, noMatch } from "./finder.ts";
import { dateOf } from "./format.ts";
import type { Html } from "./layout.ts";
import type { Page } from "./page.ts";
import { commandToCopy, empty, list, outLink, prose } from "./parts.ts";

type Taught = Lesson & { repository: Repository };

export const lessonsPage: Page<Paged<Taught>> = {
  section: "/lessons",
  async read({ records, repositories, page, query, search }) {
    const all: Taught[] = [];
    for (const repository of repositories.map(nameOf)) {
      const record = await records.get(`${repository.scope}/${LESSONS}`, Lessons);
      for (const lesson of record?.lessons.toReversed() ?? []) all.push({ ...lesson, repository });
    }
    all.sort((one, other) => Date.parse(other.source.at) - Date.parse(one.source.at));
    const asked = askedIn(query, {});
    const found = await search(all, asked.q ?? "", (one) => [
      one.text,
      one.id,
      `@${one.source.by}`,
      ...one.paths,
    ]);
    return paged(found, page, asked);
  },
  render(lessons, frame) {
    const heading = { title: "Lessons", lead: "What maintainers have taught Reeve for its later reviews." };
    if (lessons.total === 0 && !lessons.asked.q) {
      const advice =
        "Comment `/reeve remember TEXT` on a pull request or an issue, or give `/reeve dismiss` a reason.";
      return { ...heading, body: empty("None yet", advice) };
    }
    return {
      ...heading,
      body: html`${finder(frame, "Words, path or maintainer", {}, lessons.asked)}
        <h2>${count(lessons.total, "lesson")}, newest first</h2>
        ${lessons.total === 0 ? noMatch(frame) : list(lessons, frame, row)}`,
    };
  },
};

function row({ id, text, paths, about, source, repository }: Taught): Html {
  const findings = about.map(
    ({ path, message }) => html`<li><span><code>${path}</code> ${prose(message)}</span></li>`,
  );
  return html`<li class="padded">
    <p dir="auto">${prose(text)}</p>
    <p class="quiet">
      ${repository.slug} · <bdi>${source.by}</bdi> · ${dateOf(source.at)} · for
      ${paths.length === 0 ? "every change" : paths.map((path) => html`<code>${path}</code> `)}
    </p>
    ${about.length > 0 ? html`<details><summary>Taught by dismissing ${count(about.length, "finding")}</summary><ul class="facts">${findings}</ul></details>` : ""}
    ${commandToCopy(`/reeve forget ${id}`, html`in a comment drops it. ${outLink(source.url, "Where it was taught")}`)}
  </li>`;
}
