import { html } from "hono/html";
import type { StoredCondition } from "../../../../pulls/overview-schema.ts";
import { count } from "../../../../text/words.ts";
import type { Pull } from "../read/items.ts";
import type { Html } from "./layout.ts";
import { type Badge, badge, prose } from "./parts.ts";

const STATES: Record<StoredCondition["state"], Badge> = {
  pass: ["good", "Passes"],
  wait: ["wait", "Waits"],
  block: ["bad", "Blocks"],
};

export function pullBadge({ state, isDraft, need, gate }: Pull): Badge {
  if (state !== "open") return state === "merged" ? ["good", "Merged"] : ["plain", "Closed"];
  if (isDraft) return ["plain", "Draft"];
  if (need) return ["wait", "Needs you"];
  if (gate?.state === "pass") return ["good", "Ready"];
  return gate?.state === "block" ? ["bad", "Blocked"] : ["plain", "Waiting"];
}

/** A group says what its worst part says, so one that does not pass is shown as its parts. */
function shown(one: StoredCondition): StoredCondition[] {
  return one.state !== "pass" && one.parts ? one.parts.flatMap(shown) : [one];
}

export const countUnmet = (gate: StoredCondition) =>
  shown(gate).filter(({ state }) => state !== "pass").length;

export function conditions(gate: StoredCondition): Html {
  const all = (gate.parts ?? [gate]).flatMap(shown);
  const listed = (some: StoredCondition[]) =>
    html`<ul class="facts">${some.map(({ state, why }) => html`<li>${badge(STATES[state])}<span>${prose(why)}</span></li>`)}</ul>`;
  const met = all.filter(({ state }) => state === "pass");
  return html`${listed(all.filter(({ state }) => state !== "pass"))}
    <details><summary>${count(met.length, "condition is met", "conditions are met")}</summary>${listed(met)}</details>`;
}

export function blockers({ readiness }: Pull): Html | string {
  if (!readiness || readiness.blockers.length === 0) return "";
  const rows = readiness.blockers.map(
    ({ priority, source, text, cure }) => html`<li>
      ${badge([priority === "P2" ? "plain" : "bad", priority])}
      <span><strong><bdi>${source}</bdi>:</strong> ${prose(text)} <span class="quiet">${prose(cure)}</span></span>
    </li>`,
  );
  return html`<ul class="facts">${rows}</ul>
    ${readiness.unlisted > 0 ? html`<p class="quiet">And ${readiness.unlisted} more: <code>reeve status</code> lists them.</p>` : ""}`;
}
