// The record's commands also say which comments have been judged. So one that is dropped must never count as
// new again: an old `/reeve unhold` would lift a later hold.
import { groupBy } from "../../text/group-by.ts";
import type { CommandEntry, PullRecord } from "../record.ts";
import { accepted, type CommandFacts, type NewCommand, NO_ACCESS } from "./command.ts";
import { standingHolds } from "./hold.ts";
import { judgeCommand } from "./judge.ts";
import { COMMANDS } from "./list.ts";

/** Of each group. The first ones stay because only they are answered, and that allowance must not renew. */
const KEPT = { first: 20, last: 100 };

/** A flood in one group pushes out nothing of another. */
function groupOf({ name, refusal, isByAuthor }: CommandEntry): string {
  if (refusal === NO_ACCESS) return `no access ${isByAuthor}`;
  return [COMMANDS.has(name) ? name : "unknown", refusal === null, isByAuthor].join(" ");
}

function isFromDroppedTime({ commandsDroppedUntil }: PullRecord, createdAt: string): boolean {
  return commandsDroppedUntil !== undefined && Date.parse(createdAt) <= commandsDroppedUntil;
}

/** Adds newly judged commands, within the bound. Where another run has judged one first, that stands. */
export function withCommands(record: PullRecord, judged: CommandEntry[]): PullRecord {
  const known = new Set(record.commands.map(({ id }) => id));
  const isNew = ({ id, name, at }: CommandEntry) =>
    !known.has(id) && (name === "hold" || !isFromDroppedTime(record, at));
  const all = [...record.commands, ...judged.filter(isNew)];

  const groups = groupBy(all, groupOf);
  const dropped = new Set([...groups.values()].flatMap((group) => group.slice(KEPT.first, -KEPT.last)));
  for (const hold of standingHolds({ ...record, commands: all })) dropped.delete(hold);
  if (dropped.size === 0) return { ...record, commands: all };

  let commandsDroppedUntil = record.commandsDroppedUntil ?? 0;
  for (const { at } of dropped) commandsDroppedUntil = Math.max(commandsDroppedUntil, Date.parse(at));
  return { ...record, commands: all.filter((command) => !dropped.has(command)), commandsDroppedUntil };
}

/** Whether a command that the record lacks has been judged, and dropped since. */
export function wasDropped(command: NewCommand, facts: CommandFacts): boolean {
  const { record } = facts;
  const { createdAt, editedAt } = command.comment;
  if (!isFromDroppedTime(record, createdAt)) return false;
  if (command.name !== "hold") return true;

  // A hold can be older than it is new: edited into a comment, or written in a review that was still pending.
  // So it is passed over only where it would change nothing.
  const hold = judgeCommand(command, facts);
  if (hold.refusal) return true;
  if (record.commands.filter((one) => groupOf(one) === groupOf(hold)).length < KEPT.first + KEPT.last)
    return false;
  const lifts = ({ isByAuthor, at }: CommandEntry) =>
    (!isByAuthor || hold.isByAuthor) && Date.parse(at) > Date.parse(editedAt ?? createdAt);
  return (
    standingHolds(record).some(({ accountId }) => accountId === hold.accountId) ||
    accepted(record, "unhold").some(lifts)
  );
}
