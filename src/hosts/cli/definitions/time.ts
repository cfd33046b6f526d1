import { InvalidArgumentError } from "commander";

/** A time with no zone is UTC, so that the answer does not depend on the machine. */
export function time(text: string): Date {
  const [, day, clock = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::[\d.]+)?)(Z|[+-]\d\d:?\d\d)?)?$/i.exec(text.trim()) ?? [];
  const date = new Date(`${day}T${clock}${zone.toUpperCase()}`);
  // Date reads 30 February as a day in March.
  if (day && !Number.isNaN(date.getTime()) && new Date(day).toISOString().startsWith(day)) return date;
  throw new InvalidArgumentError("Give a time such as 2026-01-31T09:00:00Z.");
}
