import type { Move } from "../../../domain/condition.ts";
import { placeText } from "../../../domain/place.ts";
import type { Problem } from "../../../domain/problem.ts";
import type { Report } from "../../../pulls/status/report.ts";
import { forTerminal } from "../../../text/terminal.ts";
import { clip } from "../../../text/words.ts";

/** A report with its secrets masked, and with what the model did. */
export type Shown = Report & { notes: string[] };

export const MOVE_WORDS: Record<Move, string> = {
  author: "the author",
  reviewers: "a reviewer",
  maintainer: "a maintainer",
  ci: "CI",
  forge: "the forge",
  reeve: "Reeve",
  nobody: "nobody",
};

const MAX_ISSUE = 1_200;

export function oneLine(text: string, maxLength: number): string {
  return clip(forTerminal(text).replace(/\s+/g, " ").trim(), maxLength);
}

/** With its place in front, unless its own words give it. */
export function issueOf({ text, path, ...at }: Problem): string {
  const place = path && placeText({ path, ...at });
  const words = oneLine(text, MAX_ISSUE);
  return place && !words.includes(place) ? `${oneLine(place, MAX_ISSUE)}: ${words}` : words;
}
