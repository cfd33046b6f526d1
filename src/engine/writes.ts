import type { Forge, ItemAddress, Label } from "../adapters/forge/port.ts";

/** The writes that are the same on a pull request and on an issue. */
export type CommonWrite =
  | { kind: "add-labels"; labels: Label[] }
  | { kind: "remove-label"; name: string }
  | { kind: "remove-comment"; id: string };

export function isCommonWrite(write: { kind: string }): write is CommonWrite {
  return write.kind === "add-labels" || write.kind === "remove-label" || write.kind === "remove-comment";
}

export function describeCommon(write: CommonWrite): string {
  switch (write.kind) {
    case "add-labels":
      return `label ${write.labels.map(({ name }) => name).join(", ")}`;
    case "remove-label":
      return `remove the label ${write.name}`;
    case "remove-comment":
      return "remove a duplicate comment";
  }
}

/** Several of one kind can be planned at once, and none supersedes another. */
export function slotOf(write: { kind: string; id?: string }): string {
  if (write.id !== undefined) return `${write.kind} ${write.id}`;
  return isCommonWrite(write) ? describeCommon(write) : write.kind;
}

export function sendCommon(
  write: CommonWrite,
  item: ItemAddress,
  forge: Pick<Forge, "labels" | "comments">,
): Promise<void> {
  switch (write.kind) {
    case "add-labels":
      return forge.labels.add(item, write.labels);
    case "remove-label":
      return forge.labels.remove(item, write.name);
    case "remove-comment":
      return forge.comments.remove(write.id);
  }
}
