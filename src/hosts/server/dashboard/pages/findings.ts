import { html } from "hono/html";
import { blocks, type Finding } from "../../../../domain/finding.ts";
import { placeText } from "../../../../domain/place.ts";
import type { Reproduction } from "../../../../domain/proof.ts";
import { checkText, reproductionText } from "../../../../proof/wording.ts";
import type { FinalFate } from "../../../../pulls/findings/fates.ts";
import { type LinePost, POST_WORDS, type Post } from "../../../../pulls/findings/posts.ts";
import { FATE_WORDS, isSettled, type ShownFinding } from "../../../../pulls/findings/shown.ts";
import { placeOf } from "../../../../review/wording.ts";
import { groupBy } from "../../../../text/group-by.ts";
import { count, shortCommit } from "../../../../text/words.ts";
import type { Review } from "../read/findings.ts";
import { capitalised } from "./format.ts";
import type { Html } from "./layout.ts";
import { rendered } from "./markdown.ts";
import { badge, prose, type Tone } from "./parts.ts";

const FATE_TONES: Partial<Record<FinalFate, Tone>> = { open: "wait", fixed: "good", ignored: "wait" };
const POST_TONES: Partial<Record<Post["outcome"], Tone>> = { done: "good", refused: "bad", failed: "bad" };

/** `url` is the pull request's, for a finding that has no address of its own. */
export function findingsSection(review: Review, url: string): Html | string {
  const { findings, unlisted, isPartial, wasJudged, testChecks } = review;
  if (!wasJudged) return "";
  const tally = [...groupBy(findings, ({ fate }) => fate)].map(
    ([fate, some]) => `${FATE_WORDS[fate]}: ${some.length}`,
  );
  const notes = [
    findings.length + unlisted === 0 && (isPartial ? "None is on record." : "None was reported."),
    unlisted > 0 && `The text of ${count(unlisted, "earlier finding")} is no longer kept.`,
    isPartial && "Reeve first reviewed it before it kept a history, so earlier findings may be missing.",
    ...testChecks.map((check) => checkText(check)),
  ].filter(Boolean);
  return html`<h2 id="findings">Findings ${tally.length > 0 ? html`<span class="quiet tally">${tally.join(" · ")}</span>` : ""}</h2>
    <ul class="card rows">
      ${findings.map((one) => findingRow(one, url))}
      ${notes.length > 0 ? html`<li class="padded quiet">${notes.map((note) => html`<p>${note}</p>`)}</li>` : ""}
    </ul>`;
}

function findingRow(shown: ShownFinding, pullUrl: string): Html {
  const { finding, fate, why, commit, reproduction, url = pullUrl } = shown;
  const { id, source, severity, needsPerson, message } = finding;
  const tone = isSettled(shown) ? "plain" : blocks(finding) ? "bad" : needsPerson ? "wait" : "plain";
  const code = html`${codeOf(finding)}${reproduction ? proofOf(reproduction) : ""}`;
  const hasCode = finding.quote !== undefined || finding.suggestion !== undefined || reproduction;
  return html`<li class="finding padded" id="finding-${id}">
    <div class="heading">
      <h3><bdi>${finding.path ? placeOf(finding) : "The pull request as a whole"}</bdi></h3>
      <p>${badge([tone, capitalised(severity)])} ${needsPerson ? badge([tone, "Needs a person"]) : ""}
        ${badge([FATE_TONES[fate] ?? "plain", FATE_WORDS[fate]])}</p>
    </div>
    <p class="message">${prose(message)}</p>
    ${hasCode && isSettled(shown) ? html`<details><summary>Its code</summary>${code}</details>` : code}
    <p class="quiet">${why ? html`${why}<br>` : ""}${source} · id <code>${id}</code> · at <code>${shortCommit(commit)}</code>
      ${/^https?:\/\//i.test(url) ? html`· <a class="out" href="${url}" rel="noreferrer">See it on the forge</a>` : ""}</p>
  </li>`;
}

/** A browser drops a line break that comes straight after the tag, so the code's own first one needs another. */
const block = (label: string, code: string, kind = "") =>
  html`<figure><figcaption class="quiet">${label}</figcaption><pre class="${kind}">${`\n${code}`}</pre></figure>`;

function codeOf({ quote, suggestion, removed }: Finding): Html {
  return html`${quote === undefined ? "" : block(removed ? "Removed code" : "Code", quote)}
    ${suggestion === undefined ? "" : block("Suggestion", suggestion || "(Delete these lines.)", "good")}`;
}

function proofOf(reproduction: Reproduction): Html {
  const { test, output } = reproduction;
  return html`<p>${test ? badge(["bad", "Reproduced"]) : ""} ${reproductionText(reproduction)}</p>
    ${test ? block("The test, which a model wrote", test.text) : ""}
    ${output ? html`<details><summary>What the run printed</summary>${block("Output", output)}</details>` : ""}`;
}

export function postsSection({ posts }: Review): Html | string {
  if (!posts) return "";
  const { comment, lines, hasMore } = posts;
  const heading =
    comment?.outcome === "not-sent" ? "The comment that Reeve would have posted" : "Reeve's comment";
  const lineComments = html`<details class="line-comments">
    <summary>${hasMore ? "The last " : ""}${count(lines.length, "line comment")}</summary>
    <ul class="card rows">${lines.map(linePost)}</ul>
  </details>`;
  return html`<h2 id="comment">${heading}</h2>
    ${comment ? html`<div class="card padded">${post(comment)}</div>` : ""} ${lines.length > 0 ? lineComments : ""}`;
}

const linePost = (one: LinePost) => html`<li class="padded">${post(one, placeText(one))}</li>`;

function post({ body, commit, outcome }: Post, place?: string): Html {
  return html`<p class="quiet">${badge([POST_TONES[outcome] ?? "plain", POST_WORDS[outcome]])}
      ${place ? html`<bdi>${place}</bdi>` : ""} at <code>${shortCommit(commit)}</code></p>
    <div class="comment">${rendered(body)}</div>`;
}
