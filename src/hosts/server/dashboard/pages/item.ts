import { html } from "hono/html";
import { type LogEntry, prunedNote } from "../../../../engine/log.ts";
import { count, shortCommit } from "../../../../text/words.ts";
import { type Review, reviewOf } from "../read/findings.ts";
import { type Conversation, conversationAt, type Item, type Past, type Pull, pullAt } from "../read/items.ts";
import { conversationBadge } from "./conversations.ts";
import { findingsSection, postsSection } from "./findings.ts";
import { capitalised, dollars, timeOf, whole } from "./format.ts";
import { blockers, conditions, pullBadge } from "./gate.ts";
import type { Content, Frame, Html } from "./layout.ts";
import type { Page } from "./page.ts";
import { type Badge, badge, byline, empty, figures, forgeLink, needText, prose } from "./parts.ts";

const OUTCOMES: Record<LogEntry["outcome"], Badge | undefined> = {
  done: undefined,
  begun: ["wait", "Begun"],
  "not-sent": ["plain", "Not sent"],
  refused: ["bad", "Refused"],
  failed: ["bad", "Failed"],
};
const DECISIONS: Record<NonNullable<Pull["decision"]>, string> = {
  approve: "Verdict: approve",
  "request-changes": "Verdict: request changes",
  close: "Verdict: close",
  "needs-human": "No verdict yet",
};

export const pullPage: Page<Pull & Past & { review: Review }> = {
  section: "/pulls",
  showsWholeTexts: true,
  async read(request) {
    const pull = await pullAt(request);
    return pull && { ...pull, review: await reviewOf(request.records, pull) };
  },
  render(pull, frame) {
    const { gate, readiness, decision, reason, base } = pull;
    const verdict = html`<p><strong>${decision ? DECISIONS[decision] : "Not reviewed"}.</strong> ${prose(reason)}</p>`;
    const holds = html`
      ${findingsSection(pull.review, pull.url)}
      ${readiness?.blockers.length ? html`<h2>Blockers</h2><div class="card padded">${blockers(pull)}</div>` : ""}
      ${gate ? html`<h2>Merge gate into <bdi>${base}</bdi></h2><div class="card padded">${conditions(gate)}</div>` : ""}
      ${postsSection(pull.review)}`;
    return itemContent(pull, frame, { state: pullBadge(pull), verdict, holds });
  },
};

export const conversationPage: Page<Conversation & Past> = {
  section: "/issues",
  read: conversationAt,
  render(issue, frame) {
    const verdict = html`<p>${prose(issue.reason)} ${prose(issue.hold ?? "")}</p>`;
    return itemContent(issue, frame, { state: conversationBadge(issue), verdict, holds: "" });
  },
};

type Details = { state: Badge; verdict: Html; holds: Html | string };

function itemContent(item: Item & Past, frame: Frame, { state, verdict, holds }: Details): Content {
  const { title, need, reason, usage, log, prunedOn } = item;
  return {
    title,
    lead: byline(item, frame),
    body: html`<div class="card row">
        <div>${badge(state)}</div>
        <div>${need?.why === reason ? "" : verdict}${need ? needText(item, need) : html`<p>${forgeLink(item)}</p>`}</div>
      </div>
      ${holds}
      <h2>Timeline, newest first</h2>
      ${
        log.length === 0
          ? prunedOn
            ? ""
            : empty("Nothing yet", "Each thing that Reeve does here is listed, with its reason.")
          : html`<ol class="card timeline">${log.toReversed().map(entry)}</ol>`
      }
      ${prunedOn ? html`<p class="card padded quiet">${prose(prunedNote(prunedOn))}</p>` : ""}
      <h2>Cost</h2>
      ${figures([
        ["Model calls", whole(usage.calls)],
        ["Tokens in", whole(usage.inputTokens)],
        ["Tokens out", whole(usage.outputTokens)],
        ["Cost", usage.costUsd === null ? "Unknown" : dollars(usage.costUsd)],
      ])}`,
  };
}

function entry({ at, action, reason, outcome, detail, commit, usage }: LogEntry): Html {
  const mark = OUTCOMES[outcome];
  return html`<li>
    <p class="quiet"><time datetime="${at}">${timeOf(at)}</time> ${commit ? html`<code>${shortCommit(commit)}</code>` : ""}</p>
    <div>
      <p><strong>${capitalised(action)}</strong> ${mark ? badge(mark) : ""}</p>
      <p>${prose(reason)} ${prose(detail ?? "")}</p>
      ${usage?.calls ? html`<p class="quiet">${usageText(usage)}</p>` : ""}
    </div>
  </li>`;
}

function usageText({ calls, inputTokens, outputTokens, costUsd }: Past["usage"]): string {
  const cost = costUsd === null ? "price unknown" : dollars(costUsd);
  return `${count(calls, "call")} · ${whole(inputTokens)} tokens in, ${whole(outputTokens)} out · ${cost}`;
}
