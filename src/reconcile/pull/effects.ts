import type { CheckReport, MergeMethod } from "../../forge/port.ts";
import type { Ability } from "../../policy/abilities.ts";
import { shortCommit } from "../../text/words.ts";
import { type CommonWrite, describeCommon, isCommonWrite } from "../writes.ts";
import type { CommandEntry, Inspection, PullRecord, Subject } from "./record.ts";

/** Work whose result goes into the record. It is done in every mode. */
export type Step =
  | { kind: "note-commands"; commands: CommandEntry[]; seen: Subject }
  | { kind: "note"; fields: Partial<Pick<PullRecord, "labels" | "withdrawn" | "decided">> }
  | { kind: "inspect" }
  | { kind: "review"; inspection: Inspection };

/** A write to the forge. It is sent only if its ability is on. */
export type Write =
  | { kind: "comment"; body: string; replaces: string | undefined }
  | CommonWrite
  | { kind: "check"; head: string; report: CheckReport }
  | { kind: "approve"; head: string; body: string }
  | { kind: "dismiss"; id: string }
  | { kind: "merge"; head: string; method: MergeMethod }
  | { kind: "close" };

export type Effect = (Step | Write) & { reason: string };

const ABILITIES: Record<Write["kind"], Ability> = {
  comment: "comment",
  "remove-comment": "comment",
  "add-labels": "label",
  "remove-label": "label",
  check: "check",
  approve: "approve",
  // Taking back an approval is part of keeping the verdict true, also after approving was switched off.
  dismiss: "check",
  merge: "merge",
  close: "close",
};

export const isWrite = (effect: Effect): effect is Effect & Write => effect.kind in ABILITIES;

export const abilityFor = (write: Write): Ability => ABILITIES[write.kind];

export function describeWrite(write: Write): string {
  if (isCommonWrite(write)) return describeCommon(write);
  switch (write.kind) {
    case "comment":
      return write.replaces ? "update the comment" : "post the comment";
    case "check":
      return `set the check to ${write.report.state}`;
    case "approve":
      return "submit an approving review";
    case "dismiss":
      return "withdraw the approving review";
    case "merge":
      return `merge ${shortCommit(write.head)} (${write.method})`;
    case "close":
      return "close";
  }
}
