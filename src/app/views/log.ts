import type { LogEntry } from "../../engine/log.ts";
import type { Colour, Paint } from "../output.ts";

const OUTCOMES: Record<LogEntry["outcome"], [string, Colour] | undefined> = {
  done: undefined,
  begun: ["begun, outcome unknown", "yellow"],
  "not-sent": ["not sent", "dim"],
  refused: ["refused", "yellow"],
  failed: ["failed", "red"],
};

export function actionText({ action, outcome }: LogEntry, paint: Paint): string {
  const note = OUTCOMES[outcome];
  return note ? `${paint(action)} ${paint(`(${note[0]})`, note[1])}` : paint(action);
}

export function entryJson({ key: _, ...entry }: LogEntry) {
  return entry;
}
