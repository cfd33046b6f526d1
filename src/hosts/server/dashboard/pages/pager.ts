import { html } from "hono/html";
import type { Asked, Paged } from "../paging.ts";
import { whole } from "./format.ts";
import type { Frame, Html } from "./layout.ts";

/** The address of the list in this section, for the chosen repository. */
export function listAddress({ section, chosen }: Frame, asked: Asked, page = 1): string {
  const query = new URLSearchParams({ ...(chosen && { repo: chosen.scope }), ...asked });
  if (page > 1) query.set("page", String(page));
  return query.size > 0 ? `${section}?${query}` : section;
}

export function pager({ page, pages, asked }: Paged<unknown>, frame: Frame, name: string): Html | string {
  if (pages === 1) return "";
  // A turn lands on the list, past whatever is above it.
  const to = (other: number) => `${listAddress(frame, asked, other)}#list`;
  const back = html`<a href="${to(1)}" aria-label="First page">«</a> <a rel="prev" href="${to(page - 1)}">Previous</a>`;
  const on = html`<a rel="next" href="${to(page + 1)}">Next</a> <a href="${to(pages)}" aria-label="Last page">»</a>`;
  return html`<nav class="pager" aria-label="${name}">
    <span>${page > 1 ? back : ""}</span><span>Page ${whole(page)} of ${whole(pages)}</span><span>${page < pages ? on : ""}</span>
  </nav>`;
}
