import { InvalidArgumentError, Option } from "commander";

export const TARGET = "a pull request: 123, owner/repo#123, 'group/name!123' or its URL";
export const REPOSITORY = "OWNER/NAME, or a repository's URL (default: this checkout's)";

export const repoOption = () =>
  new Option("--repo <owner/name>", "the repository that a bare number is in (default: this checkout's)");

export const choice = (flags: string, what: string, choices: string[]) =>
  new Option(flags, what).choices(choices);

export const formatOption = (...formats: string[]) => choice("--format <format>", "how to print it", formats);

export const jsonFormatOption = () => new Option("--json", "the same as --format json").conflicts("format");

export type FormatOptions = { format?: string; json?: boolean };

export const formatOf = ({ json, format = "text" }: FormatOptions) => (json ? "json" : format);

export const wholeNumber = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text.trim()) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
};

export function seconds(text: string): number {
  const value = Number(text);
  if (value > 0 && value <= 86_400) return value;
  throw new InvalidArgumentError("Give a number of seconds, above 0 and at most 86400.");
}

/** A time with no zone is UTC, so that the answer does not depend on the machine. */
export function time(text: string): Date {
  const [, day, clock = "00:00", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::[\d.]+)?)(Z|[+-]\d\d:?\d\d)?)?$/i.exec(text.trim()) ?? [];
  const date = new Date(`${day}T${clock}${zone.toUpperCase()}`);
  // Date reads 30 February as a day in March.
  if (day && !Number.isNaN(date.getTime()) && new Date(day).toISOString().startsWith(day)) return date;
  throw new InvalidArgumentError("Give a time such as 2026-01-31T09:00:00Z.");
}
