import { guess, informedReader } from "../../comments/guess/readers.ts";
import type { ModelReadings } from "../../comments/model/readings.ts";
import { notTakenBack, type Statement } from "../../comments/statements.ts";
import type { StateReading } from "../../domain/pull-state.ts";
import type { Policy } from "../../policy/schema.ts";
import { assess, assessByWording } from "../../pulls/status/assess.ts";
import { statementsFor } from "../../pulls/status/comments.ts";
import { withEveryText } from "../../text/every-text.ts";
import type { Mask } from "../../text/secrets.ts";
import { count } from "../../text/words.ts";
import type { Shown } from "../views/status/shown.ts";

/** Has a model read people's words. Undefined when none is set up. */
export type ProseReader = (
  statements: Statement[],
  pull: string,
  budget?: Policy["budget"],
) => Promise<{ readings: ModelReadings; why: string } | undefined>;

type Options = { perBot?: boolean; bot?: string; mask: Mask; readProse?: ProseReader };

/** What blocks a pull request, with secrets masked. With no model, comments are judged by their wording. */
export async function reportOn(
  reading: StateReading,
  given: Policy | undefined,
  options: Options,
): Promise<Shown> {
  const { bot, mask, readProse } = options;
  const { bots = [], humans = [], perBot = false } = given?.readiness ?? {};
  const policy = { bots, humans, perBot: options.perBot ?? perBot };
  const settings = { policy, merge: given?.merge, bot, read: guess };
  const statements = statementsFor(reading, settings);
  const current = notTakenBack(statements, {});
  const prose = current.filter(({ hasProse }) => hasProse);
  const read = prose.length > 0 && (await readProse?.(current, reading.state.pull.url ?? "", given?.budget));
  if (!read) return withEveryText(assessByWording(reading, settings), mask);
  const { readings, why } = read;
  const left = prose.filter(({ key }) => !readings[key]).length;
  const notes = [
    ...(left < prose.length ? [`The model read ${count(prose.length - left, "text")}.`] : []),
    ...(left > 0
      ? [`The model did not read ${count(left, "text")}, so that is a best guess from the wording. ${why}`]
      : []),
  ];
  const report = assess(reading, { ...settings, read: informedReader(statements, readings) });
  return withEveryText({ ...report, notes }, mask);
}
