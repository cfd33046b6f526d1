import { z } from "zod";
import { clockOf, type FreezeWindow, freezeAt, spanOfDate, timeOfDay, WEEKDAYS } from "./freeze-windows.ts";
import { type Fault, refusing } from "./refusing.ts";

const MOST_WINDOWS = 50;

const NO_DATE = "this is no date in the form YYYY-MM-DD";
const WrittenDate = z.string({ error: NO_DATE }).refine((text) => spanOfDate(text) !== undefined, {
  error: NO_DATE,
  params: {
    cure: "Write a day that exists, as in 2027-12-20 or 2027-12-20 18:00. Its zone goes in `timeZone`.",
  },
});

const NO_TIME = "this is no time of day in the form HH:MM";
const WrittenTime = z.string({ error: NO_TIME }).refine((text) => timeOfDay(text) !== undefined, {
  error: NO_TIME,
  params: { cure: "Write it on the 24-hour clock, as in 15:00." },
});

/** Intl takes some abbreviations, and reads `BST` as Bangladesh and `EST` as having no summer time. */
function isZone(name: string): boolean {
  try {
    return /\/|^(utc|gmt)$/i.test(name) && Boolean(clockOf(name));
  } catch {
    return false;
  }
}

const Window = z
  .strictObject({
    days: z
      .array(
        z.enum([...WEEKDAYS.map((day) => day.slice(0, 3)), ...WEEKDAYS], {
          error: "this is no day of the week, such as fri or friday",
        }),
      )
      .min(1, "it names no day")
      .optional()
      .describe("Days of the week. With dates too, only those days between them."),
    after: WrittenTime.optional().describe("On those days, from this time on, as in `15:00`."),
    before: WrittenTime.optional().describe("On those days, until this time."),
    from: WrittenDate.optional().describe(
      "The first day, as in `2027-12-20`, or a moment: `2027-12-20 18:00`.",
    ),
    to: WrittenDate.optional().describe("The last day, which is frozen too, or the moment at which it ends."),
    timeZone: z
      .string()
      .refine(isZone, {
        error: "this is no time zone's full name",
        params: { cure: "Write one such as Europe/Berlin, America/New_York or UTC." },
      })
      .default("UTC")
      .describe("The IANA name of this window's time zone."),
  })
  .superRefine(refusing(windowFault));

function windowFault({ days, after, before, from, to }: FreezeWindow): Fault | undefined {
  if (!days && (after ?? before))
    return { problem: "a time of day needs `days`", cure: "Add the days on which it holds." };
  if (!days && !to) {
    return from
      ? { problem: "the freeze never ends", cure: "Add `to`. For one day, give the same date twice." }
      : { problem: "the window is empty", cure: "Give it `days`, or `from` and `to`." };
  }
  if ((spanOfDate(from ?? "")?.start ?? -Infinity) >= (spanOfDate(to ?? "")?.end ?? Infinity))
    return {
      problem: "it ends before it begins",
      cure: "Swap `from` and `to`, or mend the year.",
      at: ["to"],
    };
  if ((timeOfDay(after ?? "") ?? 0) < (timeOfDay(before ?? "24:00") ?? 0)) return undefined;
  return {
    problem: "no time of a day is both after `after` and before `before`",
    cure: "For a night, write two windows: one with `after`, and one with `before`.",
  };
}

/** Each window ends at most once a day, so a freeze that outlasts these steps has lasted a week. */
function endlessFault(windows: FreezeWindow[]): Fault | undefined {
  const weekly = windows.filter(({ to }) => !to).map((window) => ({ ...window, from: undefined }));
  const isEndless = (day: string) => {
    const freeze = freezeAt(weekly, new Date(day), 8 * weekly.length);
    return freeze !== undefined && freeze.until === undefined;
  };
  if (weekly.length === 0 || !["2025-01-06", "2025-07-07"].some(isEndless)) return undefined;
  return {
    problem: "it covers the whole week, so nothing would ever merge",
    cure: "Leave some time free. To stop all merges, set `abilities.merge: false`.",
  };
}

export const FreezeWindows = z.array(Window).max(MOST_WINDOWS).superRefine(refusing(endlessFault));
