import type { ModelReading, ModelReadings } from "./model-readings.ts";
import { readComment } from "./reading/read.ts";
import type { Reader } from "./remarks.ts";
import { remembered } from "./remembered.ts";
import { loginOf } from "./speakers.ts";
import { canWithdraw, type Statement } from "./statements.ts";

const readOnce = remembered(readComment, 10_000);

/** A best guess from a comment's wording, for where no model is asked. It never decides a merge. */
export const guess: Reader = (body, speaker) => readOnce(body, speaker);

/** Guesses in the shape of the model's readings. */
export function guessedReadings(statements: Statement[]): ModelReadings {
  const readings: Record<string, ModelReading> = {};
  let open: Statement[] = [];
  for (const statement of statements.filter(({ hasProse }) => hasProse)) {
    const { body, author, role, key } = statement;
    const reading = readOnce(body, { login: loginOf(author), track: role === "bot" ? "ci" : "human" });
    if (reading.verdict === "blocking") {
      readings[key] = { objection: { kind: reading.isHold ? "wait" : "change", summary: reading.words } };
      open.push(statement);
    } else if (reading.isRelease) {
      readings[key] = { withdraws: open.filter((one) => canWithdraw(statement, one)).map((one) => one.key) };
      open = open.filter((one) => !canWithdraw(statement, one));
    } else readings[key] = {};
  }
  return readings;
}
