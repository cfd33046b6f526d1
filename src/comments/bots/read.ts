import { commandIn, parseCommand } from "../../engine/commands.ts";
import { withoutCode } from "../markdown/code.ts";
import { outline } from "../markdown/outline.ts";
import { isAlarm, withScopes } from "../markdown/sections.ts";
import { applyFormat, formatOf, ownStateIn } from "./known.ts";

export type BotReport = {
  /** Tells apart the tools that post under one login. Empty if nothing in the comment does. */
  tool: string;
  /** Undefined unless the comment has a known form, and that is beyond doubt. The last two are notices too. */
  outcome: "blocking" | "clear" | "notice" | "working" | "gave-up" | undefined;
};

/** The hidden line by which a tool finds its own comment again. */
const HIDDEN_NAME = /<!--([^<>]{1,200})-->/;
/** A commit or a run's number is not part of a tool's name. */
const SERIAL = /\b[\da-f-]{7,}\b|\b\d+\b/gi;

export function toolOf(body: string, login: string): string {
  const format = formatOf(body, { login, track: "ci" });
  if (!format) return HIDDEN_NAME.exec(withoutCode(body))?.[1]?.replace(SERIAL, "").trim() ?? "";
  return `${format.logins[0] ?? ""}:${format.tools?.exec(body)?.[0] ?? ""}`;
}

export function readBotReport(body: string, login: string): BotReport {
  // The loop obeys no bot's command, so a workflow's hold is kept here, as a tool of its own.
  if (commandIn({ body })?.name === "hold") return { tool: "/reeve", outcome: "blocking" };
  const whole = parseCommand(body);
  if (whole?.name === "unhold" && !whole.argument) return { tool: "/reeve", outcome: "clear" };
  const format = formatOf(body, { login, track: "ci" });
  const { passages: lines, isCut } = outline(body);
  const passages = withScopes(lines);
  const ruled = format && applyFormat(format, body, passages)?.outcome;
  const outcome = ownStateIn(passages, ruled) ?? ruled;
  const isInDoubt = outcome === "unsure" || (outcome !== "blocking" && (isCut || passages.some(isAlarm)));
  return { tool: toolOf(body, login), outcome: isInDoubt ? undefined : outcome };
}
