// The work itself is done by `fixes/`, which finds the order in the record and notes there when it has ended.
import { replaceCommand } from "../../engine/commands.ts";
import { clip } from "../../text/words.ts";
import type { CommandEntry, PullRecord } from "../record.ts";
import { accepted, type PullCommand } from "./command.ts";

const MAX_HINT = 2_000;

/** All of the comment but the command's name. */
export const hintIn = (body: string) =>
  clip(replaceCommand(body, "fix", (argument) => argument).trim(), MAX_HINT);

export const fix: PullCommand = {
  name: "fix",
  usage: "[HINT]",
  takesText: true,
  help: "Have the model fix the open findings, or what the hint says, in one commit.",
  details:
    "The agent gets the hint and up to 30 open findings, and no comments. A push by anyone else drops [the fix](fix.md).",
  isBound: true,
  stored: ({ comment }) => ({ argument: hintIn(comment.body), findings: [] }),
};

export const stop: PullCommand = {
  name: "stop",
  help: "Call off a fix, and put the pull request on hold.",
  details: "The hold lasts until `/reeve unhold`.",
  countsIfEdited: true,
};

/** The newest `/reeve fix`, until the work on it has ended. Asking twice makes one fix. */
export function openFixOrder(record: PullRecord): CommandEntry | undefined {
  const newest = accepted(record, "fix").at(-1);
  return newest?.id === record.fixEnded ? undefined : newest;
}

export function isStoppedAfter(record: PullRecord, isOrder: (command: CommandEntry) => boolean): boolean {
  const commands = accepted(record, "fix", "stop");
  const place = commands.findIndex(isOrder);
  return place >= 0 && commands.slice(place).some(({ name }) => name === "stop");
}
