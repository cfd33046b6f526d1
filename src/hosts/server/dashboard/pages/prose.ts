import { html } from "hono/html";

/** Reasons name commands and settings in backticks. */
export function prose(text: string) {
  return html`${text.split(/`([^`]+)`/).map((piece, index) => (index % 2 === 0 ? piece : html`<code>${piece}</code>`))}`;
}
