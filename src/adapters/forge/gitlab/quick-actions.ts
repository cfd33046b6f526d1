// GitLab runs a line such as `/merge` in a note or a description, with the rights of whoever sent it.
import { fullWidth } from "../../../text/bot-commands.ts";

/** Any word but Reeve's own, as each release adds commands. Code blocks are no shelter: releases disagree on where one ends. */
const COMMAND = /(^\s*|\n)\/(?!reeve\s)(?=\p{L}[\p{L}\p{N}_]*(?:\s|$))/gu;

/** What goes into git, or names a place in it. That has to arrive as it is, and GitLab runs none of it. */
const VERBATIM = new Set(["actions", "commit_message", "position"]);

/** GitLab deletes each carriage return before it looks, so one could hide in a command's name. */
export function withoutQuickActions(text: string): string {
  return text.replace(/[\r\0]/g, "").replace(COMMAND, `$1${fullWidth("/")}`);
}

/** A request's body as JSON, in which no text can run a quick action. */
export function defusedJson(body: object): string {
  return JSON.stringify(defused(body));
}

function defused(value: unknown): unknown {
  if (typeof value === "string") return withoutQuickActions(value);
  if (Array.isArray(value)) return value.map(defused);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, VERBATIM.has(key) ? inner : defused(inner)]),
  );
}
