import type { Act } from "./acts.ts";
import type { Passage } from "./markdown/outline.ts";

const COMMAND = /^\/reeve[ \t]+([a-z-]{1,30})(?:[ \t]|[.!]?$)/i;

/** The name of the command to Reeve that a line is. */
export function commandName(line: string): string | undefined {
  return COMMAND.exec(line)?.[1]?.toLowerCase();
}

/** What a command to Reeve does. Its argument is said to Reeve, and is no objection. */
export function commandAct({ text }: Passage): Act | undefined {
  const name = commandName(text);
  if (name === "hold") return "hold";
  if (name === "unhold") return "approval";
  return name ? "command" : undefined;
}
