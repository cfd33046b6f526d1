import { html } from "hono/html";
import { TIERS, type Tier } from "../../../../domain/trust.ts";
import { count } from "../../../../text/words.ts";
import { NEUTRAL } from "../../../../trust/career.ts";
import { type Paged, paged } from "../paging.ts";
import {
  type Contributor,
  contributors,
  type Standing,
  scored,
  withStandings,
} from "../read/contributors.ts";
import { askedIn, type Choices, type Filters, filtered, finder, noMatch } from "./finder.ts";
import { capitalised, dateOf } from "./format.ts";
import type { Html } from "./layout.ts";
import type { Page } from "./page.ts";
import { badge, empty, list, type Tone } from "./parts.ts";

const TONES: Record<Tier, Tone> = {
  veteran: "good",
  established: "good",
  neutral: "plain",
  probation: "wait",
  untrusted: "bad",
};

const standsAs = (word: Tier | NonNullable<Standing["mark"]>): [string, Choices<Standing>[string]] => [
  word,
  [capitalised(word), ({ tier, mark }) => tier === word || mark === word],
];

const FILTERS: Filters<Standing> = {
  standing: {
    label: "Show",
    choices: {
      all: ["All", () => true],
      ...Object.fromEntries([...TIERS, "vouched" as const, "blocked" as const].map(standsAs)),
    },
  },
};

export const contributorsPage: Page<Paged<Contributor>> = {
  section: "/contributors",
  async read({ records, repositories, page, now, query, search }) {
    const asked = askedIn(query, FILTERS);
    const named = await search(await contributors(records, repositories), asked.q ?? "", ({ login }) => [
      `@${login}`,
    ]);
    const found = asked.standing ? filtered(await withStandings(records, named, now), FILTERS, asked) : named;
    const listed = paged(found, page, asked);
    return { ...listed, rows: await scored(records, listed.rows, now) };
  },
  render: (people, frame) => ({
    title: "Contributors",
    lead: `Trust runs from 0 to 100. Everyone starts at ${NEUTRAL}, the dashed line.`,
    body:
      people.total === 0 && Object.keys(people.asked).length === 0
        ? empty(
            "Nobody yet",
            "Authors appear with their first pull request. `reeve trust backfill` reads the past ones.",
          )
        : html`${finder(frame, "Login", FILTERS, people.asked)}
        <h2>${count(people.total, "contributor")}, by latest outcome</h2>
        ${people.total === 0 ? noMatch(frame) : list(people, frame, row)}`,
  }),
};

function row(one: Contributor): Html {
  const { login, repository, score, tier, mark, merged, ended } = one;
  return html`<li class="person">
    <div>
      <h3><bdi>${login}</bdi></h3>
      <p class="quiet">${repository.slug} · ${merged} merged, ${ended - merged} closed</p>
      <p>
        <span class="score">${score.toFixed(1)}</span> ${badge([TONES[tier], capitalised(tier)])}
        ${mark ? badge([mark === "blocked" ? "bad" : "good", capitalised(mark)]) : ""}
      </p>
    </div>
    ${plot(one)}
    ${reasons(one)}
  </li>`;
}

function plot({ trend, since, score }: Contributor): Html {
  if (since === undefined) return html`<p class="quiet">No pull request of theirs has ended yet.</p>`;
  const line = trend
    .map((value, index) => `${((index * 100) / (trend.length - 1)).toFixed(1)},${(100 - value).toFixed(1)}`)
    .join(" ");
  const told = `Trust since ${dateOf(since)}: lowest ${Math.min(...trend)}, highest ${Math.max(...trend)}, now ${score}.`;
  return html`<figure>
    <svg class="trend" viewBox="0 0 100 100" preserveAspectRatio="none" role="img" aria-label="${told}">
      <polygon points="0,${100 - NEUTRAL} ${line} 100,${100 - NEUTRAL}"/><path d="M0 ${100 - NEUTRAL}H100"/><polyline points="${line}"/>
    </svg>
    <figcaption class="axis"><span>${dateOf(since)}</span><span>Today</span></figcaption>
  </figure>`;
}

function reasons({ steps }: Contributor): Html | string {
  if (steps.length === 0) return "";
  const rows = steps.map(
    ({ at, points, why }) => html`<li>
      <strong class="points">${points > 0 ? "+" : ""}${points.toFixed(1)}</strong>
      <span>${capitalised(why)} <span class="quiet">${at && dateOf(at)}</span></span>
    </li>`,
  );
  return html`<details><summary>Latest changes</summary><ul class="facts">${rows}</ul></details>`;
}
