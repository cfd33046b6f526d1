import type { Next } from "../../issues/next.ts";
import type { Paint } from "../output.ts";

export function nextText(next: Next, paint: Paint): string {
  const until = next.next === "wait" ? ` It times out at ${next.until.toISOString()}.` : "";
  return `Next: ${paint(next.next, "bold")}. ${paint(next.reason)}${until}`;
}

export function nextJson(next: Next) {
  return { next: next.next, reason: next.reason, ...(next.next === "wait" && { until: next.until }) };
}
