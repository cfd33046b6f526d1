import { html } from "hono/html";
import type { Html } from "./layout.ts";

/** On a phone the last column stands beside the row's name, and the others below it, each with its heading. */
export function numbers(corner: string, heads: string[], rows: { name: string; cells: string[] }[]): Html {
  const body = rows.map(({ name, cells }) => {
    const data = cells.map((cell, index) => html`<td data-head="${heads[index]}">${cell}</td>`);
    return html`<tr><th scope="row">${name}</th>${data}</tr>`;
  });
  const head = [corner, ...heads].map((name) => html`<th scope="col">${name}</th>`);
  return html`<table class="numbers"><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table>`;
}
