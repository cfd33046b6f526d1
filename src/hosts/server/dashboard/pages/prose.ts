import { html } from "hono/html";
import type { Html } from "./layout.ts";

/** Reasons name commands and settings in backticks. */
export function prose(text: string): Html {
  return html`${text.split(/`([^`]+)`/).map((piece, index) => (index % 2 === 0 ? piece : html`<code>${piece}</code>`))}`;
}
