import type { Issue } from "../../domain/issue.ts";

const MOST_WORDS = 18;
/** Six of these, quoted, fit in GitHub's 256 characters. */
const LONGEST_WORD = 36;
export const MOST_FOUND = 20;
/** Keeps a place in one list from outweighing a match in a second. */
const RANK_DAMPING = 60;

/** Without anything that a search could read as a quote, a qualifier, a wildcard or a negation. */
export function searchTerms(words: string[]): string[] {
  const terms = words.map((word) => {
    const start = [...word.trim().toLowerCase()].slice(0, LONGEST_WORD).join("");
    return start.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*/gu)?.join(" ") ?? "";
  });
  return [...new Set(terms)].filter(Boolean).slice(0, MOST_WORDS);
}

/** Joins the results of several searches. One that found few issues says more about each of them. */
export function bestFirst(results: Issue[][]): Issue[] {
  const scored = new Map<number, { issue: Issue; score: number }>();
  for (const found of results) {
    for (const [rank, issue] of found.entries()) {
      const earlier = scored.get(issue.number)?.score ?? 0;
      const score = earlier + 1 / ((RANK_DAMPING + rank) * Math.log2(2 + found.length));
      scored.set(issue.number, { issue, score });
    }
  }
  return [...scored.values()]
    .sort((one, other) => other.score - one.score)
    .slice(0, MOST_FOUND)
    .map(({ issue }) => issue);
}
