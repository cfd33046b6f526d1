import type { Issue } from "../../domain/issue.ts";

const MAX_WORDS = 5;
const MAX_CANDIDATES = 8;
const COMMON = new Set(
  `the and for with when from that this not does doesn can cannot are was after before into have has how why what
  should would could using use bug issue error problem feature request question help please work works working`.split(
    /\s+/,
  ),
);

/** The title's most telling words: the longest ones that are not in every issue. */
export function searchWords(title: string): string[] {
  const words = new Set(title.toLowerCase().match(/[\p{L}\p{N}_]{3,40}/gu));
  return [...words]
    .filter((word) => !COMMON.has(word))
    .sort((one, other) => other.length - one.length)
    .slice(0, MAX_WORDS);
}

/** Only older, open issues, so that two copies never point at each other, and none at a dead end. */
export function possibleOriginals(issue: Issue, found: Issue[]): Issue[] {
  return found
    .filter(({ number, state }) => number < issue.number && state === "open")
    .slice(0, MAX_CANDIDATES);
}
