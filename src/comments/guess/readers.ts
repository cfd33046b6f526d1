import type { ModelReading, ModelReadings } from "../model/readings.ts";
import type { Reader } from "../reading.ts";
import { remembered } from "../remembered.ts";
import { loginOf } from "../speakers.ts";
import { canWithdraw, notTakenBack, objectionIn, type Statement } from "../statements.ts";
import { readComment } from "./read.ts";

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

/** For a report: the model's reading where there is one, and the best guess where there is none. */
export function informedReader(statements: Statement[], readings: ModelReadings): Reader {
  const byId = new Map(statements.map((one) => [`${one.id} ${loginOf(one.author)}`, one]));
  const objecting = new Set(notTakenBack(statements, readings).filter((one) => objectionIn(one, readings)));
  const objectors = new Set([...objecting].map(({ writer }) => writer));
  return (body, speaker, id) => {
    const guessed = guess(body, speaker, id);
    const statement = byId.get(`${id} ${speaker.login}`);
    if (!statement || !readings[statement.key]) return guessed;
    const { role, writer, form, stance } = statement;
    const objection = objecting.has(statement) ? objectionIn(statement, readings) : undefined;
    const isRelease = form === "release";
    if (!objection) {
      // While a tool's earlier objection holds, its newer comment must not supersede it.
      const isNotice = guessed.isNotice || (role === "bot" && objectors.has(writer));
      return { verdict: "clear", words: "", problems: [], isNotice, isHold: false, isRelease };
    }
    return {
      verdict: "blocking",
      words: objection.summary,
      // The wording gives each problem with its place, which a summary does not.
      problems: guessed.problems.length > 0 ? guessed.problems : [{ text: objection.summary }],
      isNotice: false,
      isHold: objection.kind === "wait" || stance === "approved",
      isRelease,
    };
  };
}
