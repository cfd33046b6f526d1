import type { Forge, ItemAddress, Label } from "../adapters/forge/port.ts";
import { ServiceError } from "../domain/errors.ts";
import { type Ability, may } from "../policy/abilities.ts";
import type { Policy } from "../policy/schema.ts";
import { count } from "../text/words.ts";
import type { Task, Written } from "./loop.ts";
import type { Receipt } from "./receipts.ts";

/** The switch that allows a write, its name in the log, and how it is sent. Giving nothing back means done. */
export type Sending<Record> = [
  Ability,
  string,
  (confirm: () => Promise<void>) => Promise<Written<Record>> | Promise<void>,
];

/** The writes that are the same on every kind of item. */
export type CommonWrite =
  | { kind: "add-labels"; labels: Label[] }
  | { kind: "remove-label"; name: string }
  | { kind: "remove-comment"; id: string }
  | { kind: "react"; receipts: Receipt[] };

export function commonSending<Record>(
  write: CommonWrite,
  item: ItemAddress,
  forge: Pick<Forge, "comments" | "labels">,
): Sending<Record> {
  switch (write.kind) {
    case "add-labels": {
      const names = write.labels.map(({ name }) => name).join(", ");
      return ["label", `label ${names}`, () => forge.labels.add(item, write.labels)];
    }
    case "remove-label":
      return ["label", `remove the label ${write.name}`, () => forge.labels.remove(item, write.name)];
    case "remove-comment": {
      const ability = item.kind === "issue" ? "reply" : "comment";
      return [ability, "remove a duplicate comment", () => forge.comments.remove(write.id)];
    }
    case "react": {
      const action = `react to ${count(write.receipts.length, "command")}`;
      return [item.kind === "issue" ? "reply" : "comment", action, () => react(write.receipts, item, forge)];
    }
  }
}

/** A reaction is a courtesy, so no failure of one ends the visit or holds a merge. */
async function react<Record>(
  receipts: Receipt[],
  item: ItemAddress,
  { comments }: Pick<Forge, "comments">,
): Promise<Written<Record>> {
  if (!comments.react) return { outcome: "not-sent", detail: "This forge has no reactions." };
  let result: Written<Record> = { outcome: "done" };
  for (const { reaction, ...comment } of receipts) {
    try {
      await comments.react(item, comment, reaction);
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
      result = { outcome: "refused", detail: "The forge did not take a reaction." };
      if (error.transient) break;
    }
  }
  return result;
}

export function writeTask<Record>(
  { kind, id, reason }: { kind: string; id?: string; reason: string },
  note: { key: string; commit?: string },
  policy: Policy,
  [ability, action, send]: Sending<Record>,
): Task<Record> & { kind: "write" } {
  const isFinal = ability === "merge" || ability === "close";
  return {
    kind: "write",
    effect: kind,
    // Several labels, or several writes with an id, can be planned at once, and none supersedes another.
    slot: `${kind} ${id ?? (ability === "label" ? action : "")}`,
    note: { ...note, action, reason },
    isAllowed: may(policy, ability),
    weight: isFinal
      ? "final"
      : ability === "label" || ability === "tierLabel" || kind === "refusal"
        ? "optional"
        : "needed",
    confirmsItself: ability === "merge",
    run: async (confirm) => (await send(confirm)) ?? { outcome: "done" },
  };
}
