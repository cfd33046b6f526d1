import { html } from "hono/html";
import { PRIORITIES, type Priority } from "../../../../domain/condition.ts";

const PRIORITY_WORDS: Record<Priority, string> = {
  P0: "A conflict, a failed check or a request for changes.",
  P1: "A blocking finding or comment, or an open thread.",
  P2: "Something is still to come, such as a review, an approval or a check, or is not known.",
  P3: "Nothing known blocks a merge by hand. A limit may still keep Reeve from merging.",
};

export const priorityKey = () =>
  html`<details class="priorities"><summary>What P0 to P3 mean</summary><ul class="facts">${PRIORITIES.map(
    (priority) =>
      html`<li><span class="badge plain">${priority}</span><span>${PRIORITY_WORDS[priority]}</span></li>`,
  )}</ul></details>`;
