const MAX_ISSUES = 3;
const CLOSING_REFERENCE = /\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?):? {1,3}#([1-9]\d{0,8})\b/gi;

/** The issues of the same repository that a pull request says it settles. */
export function linkedIssues({ title, body }: { title: string; body: string }): number[] {
  const numbers = [...`${title}\n${body}`.matchAll(CLOSING_REFERENCE)].map(([, number]) => Number(number));
  return [...new Set(numbers)].slice(0, MAX_ISSUES);
}
