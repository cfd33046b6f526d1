// When `merge.freeze` is in force. A window is read on its zone's wall clock, kept here as if that were UTC.
const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

/** In the order of `getUTCDay`. */
export const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];

export type FreezeWindow = {
  days?: string[] | undefined;
  after?: string | undefined;
  before?: string | undefined;
  from?: string | undefined;
  to?: string | undefined;
  timeZone: string;
};

/** Enough for years of adjoining days. */
const MOST_STEPS = 2_000;

/** Since midnight. Undefined if it is no time of day. */
export function timeOfDay(text: string): number | undefined {
  const [, hours, minutes] = /^(\d\d?):([0-5]\d)(?::00)?$/.exec(text.trim()) ?? [];
  const time = (Number(hours) * 60 + Number(minutes)) * MINUTE;
  return time <= DAY ? time : undefined;
}

/** A date lasts for its whole day, and one with a time for no time at all. Undefined if it is neither. */
export function spanOfDate(text: string): { start: number; end: number } | undefined {
  const [, year, month, day, clock] =
    /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ](.+))?$/i.exec(text.trim()) ?? [];
  const date = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day)));
  const time = clock === undefined ? 0 : timeOfDay(clock);
  if (date.getUTCMonth() !== Number(month) - 1 || time === undefined) return undefined;
  const start = date.getTime() + time;
  return { start, end: clock === undefined ? start + DAY : start };
}

const clocks = new Map<string, Intl.DateTimeFormat>();

/** Throws a RangeError for a zone that is not known. */
export function clockOf(timeZone: string): Intl.DateTimeFormat {
  const digits = "numeric";
  const fields = { year: digits, month: digits, day: digits, hour: digits, minute: digits } as const;
  const clock =
    clocks.get(timeZone) ?? new Intl.DateTimeFormat("en-US", { timeZone, hourCycle: "h23", ...fields });
  clocks.set(timeZone, clock);
  return clock;
}

/** `at` is a whole minute. */
function wallTime(at: number, timeZone: string): number {
  const parts = clockOf(timeZone).formatToParts(at);
  const field = (name: string) => Number(parts.find(({ type }) => type === name)?.value);
  return Date.UTC(field("year"), field("month") - 1, field("day"), field("hour"), field("minute"));
}

/** For how much longer the window holds on the wall clock, at least. Zero if it does not hold. */
function timeLeft({ days, after, before, from, to }: FreezeWindow, wall: number): number {
  const start = (from === undefined ? undefined : spanOfDate(from)?.start) ?? -Infinity;
  const end = (to === undefined ? undefined : spanOfDate(to)?.end) ?? Infinity;
  if (wall < start || wall >= end) return 0;
  if (!days) return end - wall;
  const weekday = WEEKDAYS[new Date(wall).getUTCDay()];
  const time = wall % DAY;
  if (!days.some((day) => weekday?.startsWith(day)) || time < (timeOfDay(after ?? "") ?? 0)) return 0;
  return Math.max(0, Math.min(end - wall, (timeOfDay(before ?? "") ?? DAY) - time));
}

/** When the wall clock has gone on by `left`, or a moment before that at which it has to be read again. */
function advance(at: number, left: number, timeZone: string): number {
  // No clock has ever been set by more than a day.
  if (left > 3 * DAY) return at + left - 2 * DAY;
  const offsetAt = (time: number) => wallTime(time, timeZone) - time;
  const offset = offsetAt(at);
  let [low, high] = [at, at + left];
  if (offsetAt(high) === offset) return high;
  while (high - low > MINUTE) {
    const middle = low + Math.floor((high - low) / 2 / MINUTE) * MINUTE;
    if (offsetAt(middle) === offset) low = middle;
    else high = middle;
  }
  return high;
}

/** `until` is undefined if no end is in sight. The zone is that of the window which ends last. */
export type Freeze = { until: Date | undefined; timeZone: string };

/** The freeze that is in force, to the end of all the windows that overlap or adjoin. */
export function freezeAt(windows: FreezeWindow[], now: Date, mostSteps = MOST_STEPS): Freeze | undefined {
  let at = Math.floor(now.getTime() / MINUTE) * MINUTE;
  let timeZone: string | undefined;
  for (let step = 0; step < mostSteps; step++) {
    const [longest] = windows
      .map((window) => ({ ...window, left: timeLeft(window, wallTime(at, window.timeZone)) }))
      .sort((one, other) => other.left - one.left);
    if (!longest?.left) return timeZone === undefined ? undefined : { until: new Date(at), timeZone };
    timeZone = longest.timeZone;
    at = advance(at, longest.left, timeZone);
  }
  return { until: undefined, timeZone: timeZone ?? "UTC" };
}

/** As in "Monday 2028-01-03 at 00:00 (Europe/Berlin)". */
export function wallTimeText(at: Date, timeZone: string): string {
  const wall = new Date(wallTime(at.getTime(), timeZone));
  const weekday = (WEEKDAYS[wall.getUTCDay()] ?? "").replace(/^./, (first) => first.toUpperCase());
  const [date, time = ""] = wall.toISOString().split("T");
  return `${weekday} ${date} at ${time.slice(0, 5)} (${timeZone})`;
}
