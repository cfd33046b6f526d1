import { html } from "hono/html";
import { pullRef } from "../../../../domain/pull-sign.ts";
import type { Line, Train } from "../../../../pulls/train/record.ts";
import { count } from "../../../../text/words.ts";
import { type Paged, paged } from "../paging.ts";
import type { Repository } from "../read/records.ts";
import { linesIn, type Named, named, type Place, type Rider, ridersOf } from "../read/trains.ts";
import { ago, timeOf } from "./format.ts";
import { type Html, linkTo } from "./layout.ts";
import type { Page } from "./page.ts";
import { type Badge, badge, commandToCopy, empty, list, outLink, prose } from "./parts.ts";

type Target = Pick<Line, "target" | "closed" | "halt"> & {
  repository: Repository;
  train:
    | (Pick<Train, "branch" | "landed" | "since"> & { cars: number; isBuilt: boolean; checks: string[] })
    | undefined;
  suspects: number;
  waiting: number;
  /** Where a halt can be acknowledged. */
  haltUrl: string | undefined;
};
type Row = Rider & { pull: Named | undefined };

const PLACES: Record<Place, Badge> = {
  aboard: ["wait", "Aboard"],
  landed: ["good", "Merged"],
  waiting: ["plain", "In line"],
  aside: ["bad", "Set aside"],
};

export const trainPage: Page<{ targets: Target[]; riders: Paged<Row> }> = {
  section: "/train",
  async read({ records, repositories, page }) {
    const targets: Target[] = [];
    const all: Rider[] = [];
    for (const { repository, line } of await linesIn(records, repositories)) {
      const { target, closed, halt, train, suspects } = line;
      const riders = ridersOf(repository, line);
      all.push(...riders);
      const acknowledgeOn =
        halt && riders.find(({ number, place }) => number !== halt.number && place !== "landed");
      targets.push({
        repository,
        target,
        closed,
        halt,
        train: train && {
          branch: train.branch,
          landed: train.landed,
          since: train.since,
          cars: train.cars.length,
          isBuilt: train.built !== undefined,
          checks: train.expected.map(({ name }) => name),
        },
        suspects: suspects?.cars.length ?? 0,
        waiting: riders.filter(({ place }) => place === "waiting").length,
        haltUrl: acknowledgeOn && (await named(records, repository, acknowledgeOn.number))?.url,
      });
    }
    const listed = paged(all, page);
    const rows: Row[] = [];
    for (const one of listed.rows)
      rows.push({ ...one, pull: await named(records, one.repository, one.number) });
    return { targets, riders: { ...listed, rows } };
  },
  render({ targets, riders }, frame) {
    const heading = {
      title: "Train",
      lead: "Approved pull requests are tested together with their target, and then merge in order.",
    };
    if (targets.length === 0) {
      const advice =
        "With `merge.train` in the policy, a pull request appears here once nothing else holds it.";
      return { ...heading, body: empty("No train, and nobody in line", advice) };
    }
    return {
      ...heading,
      body: html`<ul class="card rows">${targets.map((one) => targetRow(one, frame.now))}</ul>
        ${riders.total > 0 ? html`<h2>${count(riders.total, "pull request")}, in order</h2>${list(riders, frame, riderRow)}` : ""}`,
    };
  },
};

function targetRow(one: Target, now: Date): Html {
  const [state, words] = stateOf(one, now);
  return html`<li class="row">
    <div>${badge(state)}</div>
    <div>
      <h2 class="target">Into <bdi>${one.target}</bdi></h2>
      <p class="quiet">${one.repository.slug} · ${one.waiting} in line</p>
      <p>${words}</p>
      ${one.halt ? commandToCopy("/reeve acknowledge", outLink(one.haltUrl, "Post it on the forge")) : ""}
      ${one.suspects > 1 ? html`<p>${one.suspects} pull requests failed together, so they go first, half at a time.</p>` : ""}
    </div>
  </li>`;
}

function stateOf({ repository, halt, closed, train }: Target, now: Date): [Badge, Html] {
  if (halt) {
    return [
      ["bad", "Halted"],
      html`The merge of ${pullRef(halt.number, repository.pullSign)} did not give the tree that was tested, so nothing merges. Check what it changed,
        and then acknowledge it on an open pull request into this branch.`,
    ];
  }
  if (closed && closed.until > now.getTime()) {
    return [
      ["wait", "Suspended"],
      html`${prose(closed.why)} Pull requests go one at a time until ${timeOf(new Date(closed.until))}.`,
    ];
  }
  if (!train) return [["plain", "No train"], html`None is running.`];
  const { branch, cars, landed, isBuilt, checks, since } = train;
  const moved = html`It last moved ${ago(new Date(since).toJSON(), now)}.`;
  if (landed !== undefined)
    return [["good", "Merging"], html`It passed, and ${landed} of ${cars} have merged. ${moved}`];
  if (!isBuilt)
    return [
      ["plain", "Building"],
      html`Reeve is putting ${count(cars, "pull request")} on <code>${branch}</code>. ${moved}`,
    ];
  const needed = checks.length > 0 ? ` It has to pass ${checks.join(", ")}.` : "";
  return [
    ["wait", "Testing"],
    html`CI is testing ${count(cars, "pull request")} on <code>${branch}</code>.${needed} ${moved}`,
  ];
}

function riderRow({ repository, target, number, place, position, why, url, pull }: Row): Html {
  const ref = pullRef(number, repository.pullSign);
  const seat =
    place === "aside" ? "" : ` · number ${position} ${place === "waiting" ? "in line" : "in the train"}`;
  return html`<li class="row">
    <div>${badge(PLACES[place])}</div>
    <div>
      <h3>${pull ? html`<a href="${linkTo(`/pulls/${number}`, repository)}"><bdi>${pull.title}</bdi></a>` : `Pull request ${ref}`}</h3>
      <p class="quiet">${repository.slug} · ${ref} into <bdi>${target}</bdi>${seat}</p>
      ${why ? html`<p>${prose(why)} ${outLink(url, "Open the check")} ${outLink(pull?.url, `Open ${ref} on the forge`)}</p>` : ""}
    </div>
  </li>`;
}
