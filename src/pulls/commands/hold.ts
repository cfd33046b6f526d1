import type { PullRecord } from "../record.ts";
import { accepted, type PullCommand, whyHedged } from "./command.ts";

export const hold: PullCommand = {
  name: "hold",
  help: "Keep Reeve from merging or closing it.",
  isOpenToAuthor: true,
  countsIfEdited: true,
};

export const unhold: PullCommand = {
  name: "unhold",
  help: "Lift the holds. The author lifts only their own.",
  isOpenToAuthor: true,
  refusal: (command) => whyHedged(command),
};

/** The logins whose `/reeve hold` stands. A push lifts none. */
export function holders(record: PullRecord): string[] {
  const holds = new Map<string, string>();
  for (const { name, accountId, by, isByAuthor } of accepted(record, "hold", "unhold")) {
    if (name === "hold") holds.set(accountId, by);
    else if (isByAuthor) holds.delete(accountId);
    else holds.clear();
  }
  return [...holds.values()];
}
