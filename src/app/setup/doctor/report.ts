import { count } from "../../../text/words.ts";
import type { Colour, Paint } from "../../output.ts";
import type { Note } from "./note.ts";

type Report = { notes: Note[]; canMerge: boolean | undefined };

const COLOURS: Record<Note["state"], Colour> = {
  ok: "green",
  warning: "yellow",
  fault: "red",
  skipped: "dim",
};
const [STATE_WIDTH, TOPIC_WIDTH] = [9, 12];

const faultsIn = ({ notes }: Report) => notes.filter(({ state }) => state === "fault").length;

export function reportJson(report: Report) {
  return { healthy: faultsIn(report) === 0, canMerge: report.canMerge ?? null, checks: report.notes };
}

export function reportText(report: Report, paint: Paint): string[] {
  const faults = faultsIn(report);
  return [
    ...report.notes.flatMap(({ check, state, message, cure }) => [
      `${paint(state.padEnd(STATE_WIDTH), COLOURS[state])}${check.padEnd(TOPIC_WIDTH)}${paint(message)}`,
      ...(cure ? [`${" ".repeat(STATE_WIDTH + TOPIC_WIDTH)}${paint(cure, "dim")}`] : []),
    ]),
    "",
    paint(faults === 0 ? "No faults." : `${count(faults, "fault")}.`, "bold"),
    ...(report.canMerge === false ? ["As things stand, nothing could ever merge without a person."] : []),
  ];
}
