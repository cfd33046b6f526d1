import { guess } from "./guess.ts";
import type { ModelReadings } from "./model-readings.ts";
import type { Reader } from "./remarks.ts";
import { loginOf } from "./speakers.ts";
import { notTakenBack, objectionIn, type Statement } from "./statements.ts";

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
      // What leaves its own tool's objection standing supersedes nothing.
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
