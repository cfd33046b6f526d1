import { html } from "hono/html";
import { MOVE_WORDS } from "../../../../app/views/status/shown.ts";
import { MOVES } from "../../../../domain/condition.ts";
import type { StoredCondition } from "../../../../pulls/overview-schema.ts";
import { count } from "../../../../text/words.ts";
import { type Asked, type Paged, paged } from "../paging.ts";
import { allPulls, inFull, openPulls, type Pull } from "../read/items.ts";
import { itemTexts, type Numbered } from "../read/search.ts";
import { askedIn, type Choices, type Filters, filtered, finder, jump, noMatch, whichOne } from "./finder.ts";
import { capitalised } from "./format.ts";
import { blockers, conditions, countUnmet, pullBadge } from "./gate.ts";
import type { Frame, Html } from "./layout.ts";
import type { Page } from "./page.ts";
import { listAddress } from "./pager.ts";
import { empty, itemRow, list, prose } from "./parts.ts";

const isOpen = ({ state }: Pull) => state === "open";
const isUnder = (gate: StoredCondition["state"]) => (pull: Pull) =>
  isOpen(pull) && !pull.isDraft && !pull.need && pull.gate?.state === gate;

/** Those that the set of open ones cannot answer. */
const WITH_ENDED: Choices<Pull> = {
  ended: ["Ended", (pull) => !isOpen(pull)],
  merged: ["Merged", ({ state }) => state === "merged"],
  closed: ["Closed", ({ state }) => state === "closed"],
  all: ["All", () => true],
};

const FILTERS: Filters<Pull> = {
  state: {
    label: "Show",
    choices: {
      open: ["Open", isOpen],
      "needs-you": ["Needs you", (pull) => isOpen(pull) && pull.need !== null],
      blocked: ["Blocked", isUnder("block")],
      waiting: ["Waiting", isUnder("wait")],
      ready: ["Ready", isUnder("pass")],
      draft: ["Drafts", (pull) => isOpen(pull) && pull.isDraft],
      ...WITH_ENDED,
    },
  },
  move: {
    label: "Whose move",
    choices: {
      any: ["Any", () => true],
      ...Object.fromEntries(
        MOVES.map((move) => [move, [capitalised(MOVE_WORDS[move]), (pull: Pull) => pull.move === move]]),
      ),
    },
  },
};

const hasEnded = ({ state = "" }: Asked) => Object.hasOwn(WITH_ENDED, state);

export const pullsPage: Page<{ pulls: Paged<Pull>; unseen: number; numbered: Numbered[] }> = {
  section: "/pulls",
  async read(request) {
    const { records, repositories, page, query, search } = request;
    const asked = askedIn(query, FILTERS);
    const numbered = await jump(request, asked);
    const { pulls, unseen } = hasEnded(asked)
      ? { pulls: await allPulls(records, repositories), unseen: 0 }
      : await openPulls(records, repositories);
    const listed = paged(
      await search(filtered(pulls, FILTERS, asked), asked.q ?? "", itemTexts),
      page,
      asked,
    );
    return { pulls: { ...listed, rows: await inFull(records, listed.rows) }, unseen, numbered };
  },
  render({ pulls, unseen, numbered }, frame) {
    const { asked } = pulls;
    const rest =
      unseen > 0 ? ` Reeve has not looked at ${count(unseen, "other")}: new, or long idle when it came.` : "";
    const ended = html`<a href="${listAddress(frame, { state: "ended" })}">See the ended ones</a>.`;
    return {
      title: "Pull requests",
      lead: hasEnded(asked)
        ? "Newest first, by when each was opened."
        : html`What stands between each one and its merge.${rest} ${ended}`,
      body: html`${finder(frame, "Title, author or number", FILTERS, asked)}
        ${numbered.length > 0 ? whichOne(numbered) : results(pulls, frame)}`,
    };
  },
};

function results(pulls: Paged<Pull>, frame: Frame): Html {
  const { total, asked } = pulls;
  const heading = html`<h2>${count(total, hasEnded(asked) ? "pull request" : "open pull request")}</h2>`;
  if (total > 0)
    return html`${heading}${list(pulls, frame, (pull) => itemRow(pull, frame, pullBadge(pull), holds(pull)))}`;
  if (Object.keys(asked).length === 0)
    return html`${heading}${empty("None is open", "A pull request appears here once Reeve has looked at it.")}`;
  const { q, state } = asked;
  const wider =
    q && state !== "all"
      ? html`<a href="${listAddress(frame, { q, state: "all" })}">Search all, open and ended</a> ·`
      : undefined;
  return html`${heading}${noMatch(frame, asked, wider)}`;
}

function holds(pull: Pull): Html {
  const { gate, need, reason, readiness, move } = pull;
  if (!gate) return html`<p>${prose(reason)}</p>`;
  const open = countUnmet(gate);
  return html`<p>${prose(need?.why ?? gate.why)}</p>
    <details>
      <summary>${move ? `Whose move: ${MOVE_WORDS[move]} · ` : ""}<span class="wide">Readiness</span> ${readiness?.priority} · <span class="wide">Merge gate:</span> ${open === 0 ? "every condition holds" : `${count(open, "condition")} unmet`}</summary>
      ${blockers(pull)}
      ${conditions(gate)}
    </details>`;
}
