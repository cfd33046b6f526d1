import { DAY, HOUR, MINUTE, SECOND } from "../../../../engine/backoff.ts";
import { count } from "../../../../text/words.ts";

export const whole = (amount: number) => amount.toLocaleString("en");

export function dollars(amount: number): string {
  if (amount > 0 && amount < 0.01) return `$${amount.toFixed(4)}`;
  return amount.toLocaleString("en", { style: "currency", currency: "USD" });
}

export function duration(ms: number): string {
  if (ms >= 2 * DAY) return count(Math.floor(ms / DAY), "day");
  if (ms >= HOUR) return count(Math.floor(ms / HOUR), "hour");
  return ms >= MINUTE ? count(Math.floor(ms / MINUTE), "minute") : count(Math.round(ms / SECOND), "second");
}

export function ago(at: string, now: Date): string {
  const ms = now.getTime() - Date.parse(at);
  return ms >= MINUTE ? `${duration(ms)} ago` : "just now";
}

function inUtc(options: Intl.DateTimeFormatOptions) {
  const format = new Intl.DateTimeFormat("en-GB", { ...options, timeZone: "UTC" });
  return (at: string | Date) => {
    const time = new Date(at);
    return Number.isNaN(time.getTime()) ? "an unknown time" : format.format(time);
  };
}

export const dayOf = inUtc({ day: "numeric", month: "short" });
export const dateOf = inUtc({ day: "numeric", month: "short", year: "numeric" });
export const timeOf = inUtc({ day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
export const longDayOf = inUtc({ weekday: "long", day: "numeric", month: "long" });

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
