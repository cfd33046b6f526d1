import { isHold } from "../../engine/commands.ts";
import type { CommandEntry, PullRecord } from "../record.ts";
import { accepted, type PullCommand, whyHedged } from "./command.ts";

export const hold: PullCommand = {
  name: "hold",
  help: "Keep Reeve from merging or closing it.",
  details: "The hold outlasts pushes. Only a maintainer's hold keeps it from being closed.",
  isOpenToAuthor: true,
  countsIfEdited: true,
};

export const unhold: PullCommand = {
  name: "unhold",
  help: "Lift the holds. The author lifts only their own.",
  details:
    "It is refused if its line goes on with a condition, as in “once CI passes”; so are `approve`, `acknowledge` and `dismiss`.",
  isOpenToAuthor: true,
  refusal: (command) => whyHedged(command),
};

/** The last `/reeve hold` or `/reeve stop` of each person whose hold stands. A push lifts none. */
export function standingHolds(record: PullRecord): CommandEntry[] {
  const holds = new Map<string, CommandEntry>();
  for (const command of accepted(record, "hold", "stop", "unhold")) {
    if (isHold(command.name)) holds.set(command.accountId, command);
    else if (command.isByAuthor) holds.delete(command.accountId);
    else holds.clear();
  }
  return [...holds.values()];
}

export const holders = (record: PullRecord) => standingHolds(record).map(({ by }) => by);
