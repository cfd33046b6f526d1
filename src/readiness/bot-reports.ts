import { bareLogin } from "../domain/account.ts";
import { applyFormat, formatOf } from "./reading/bots/known.ts";
import { outline } from "./reading/markdown/outline.ts";
import { hasAlarm } from "./reading/read.ts";
import { withScopes } from "./reading/sections.ts";

export type BotReport = {
  /** Tells apart the tools that post under one login. Empty if nothing in the comment does. */
  tool: string;
  /** Undefined unless the comment is in a known format, and that is beyond doubt. */
  outcome: "blocking" | "clear" | "notice" | undefined;
};

/** The hidden line by which a tool finds its own comment again. */
const HIDDEN_NAME = /<!--([^<>]{1,200})-->/;
/** A commit or a run's number is not part of a tool's name. */
const SERIAL = /\b[\da-f-]{7,}\b|\d+/gi;

export function readBotReport(body: string, login: string): BotReport {
  const format = formatOf(body, { login, track: "ci" });
  if (!format)
    return { tool: HIDDEN_NAME.exec(body)?.[1]?.replace(SERIAL, "").trim() ?? "", outcome: undefined };
  const { passages: lines, isCut } = outline(body);
  const passages = withScopes(lines);
  const { outcome } = applyFormat(format, body, passages) ?? {};
  const isInDoubt = outcome === "unsure" || (outcome !== "blocking" && (isCut || hasAlarm(passages)));
  return { tool: format.logins[0] ?? bareLogin(login), outcome: isInDoubt ? undefined : outcome };
}
