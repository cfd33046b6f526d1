import type { Issue } from "../../domain/issue.ts";

const MOST_WORDS = 18;
/** Six of these, quoted, fit in GitHub's 256 characters. */
const LONGEST_WORD = 36;
export const MOST_FOUND = 20;
/** Keeps a place in one list from outweighing a match in a second. */
const RANK_DAMPING = 60;

/** Without anything that a search could read as a quote, a qualifier, a wildcard or a negation. */
function searchTerms(words: string[]): string[] {
  const terms = words.map((word) => {
    const start = [...word.trim().toLowerCase()].slice(0, LONGEST_WORD).join("");
    return start.match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]*/gu)?.join(" ") ?? "";
  });
  return [...new Set(terms)].filter(Boolean).slice(0, MOST_WORDS);
}

/** Joins the results of a search for each few terms. One that found few issues says more about each of them. */
export async function searchIssues(
  words: string[],
  termsPerSearch: number,
  search: (terms: string[]) => Promise<Issue[]>,
): Promise<Issue[]> {
  const terms = searchTerms(words);
  const scored = new Map<number, { issue: Issue; score: number }>();
  for (let start = 0; start < terms.length; start += termsPerSearch) {
    // The index lags behind an issue that was closed.
    const found = (await search(terms.slice(start, start + termsPerSearch))).filter(
      ({ state }) => state === "open",
    );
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
