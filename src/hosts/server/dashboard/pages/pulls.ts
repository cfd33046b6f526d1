import { html } from "hono/html";
import { MOVE_WORDS } from "../../../../app/views/status/shown.ts";
import { count } from "../../../../text/words.ts";
import { type Paged, paged } from "../paging.ts";
import { inFull, openPulls, type Pull } from "../read/items.ts";
import { blockers, conditions, countUnmet, pullBadge } from "./gate.ts";
import type { Html } from "./layout.ts";
import type { Page } from "./page.ts";
import { empty, itemRow, list, prose } from "./parts.ts";

export const pullsPage: Page<{ pulls: Paged<Pull>; unseen: number }> = {
  section: "/pulls",
  async read({ records, repositories, page }) {
    const { pulls, unseen } = await openPulls(records, repositories);
    const listed = paged(pulls, page);
    return { pulls: { ...listed, rows: await inFull(records, listed.rows) }, unseen };
  },
  render({ pulls, unseen }, frame) {
    const rest =
      unseen > 0 ? ` Reeve has not looked at ${count(unseen, "other")}: new, or long idle when it came.` : "";
    return {
      title: "Pull requests",
      lead: `What stands between each one and its merge.${rest}`,
      body: html`<h2>${count(pulls.total, "open pull request")}</h2>
        ${
          pulls.total === 0
            ? empty("None is open", "A pull request appears here once Reeve has looked at it.")
            : list(pulls, frame, (pull) => itemRow(pull, frame, pullBadge(pull), holds(pull)))
        }`,
    };
  },
};

function holds(pull: Pull): Html {
  const { gate, need, reason, readiness, move } = pull;
  if (!gate) return html`<p>${prose(reason)}</p>`;
  const open = countUnmet(gate);
  return html`<p>${prose(need?.why ?? gate.why)}</p>
    ${blockers(pull)}
    <details>
      <summary>${move ? `Whose move: ${MOVE_WORDS[move]} · ` : ""}Readiness ${readiness?.priority} · Merge gate: ${open === 0 ? "every condition holds" : `${count(open, "condition")} unmet`}</summary>
      ${conditions(gate)}
    </details>`;
}
