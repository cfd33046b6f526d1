// GitLab's suggestion replaces only its comment's line, unless its fence says how many above go too.

/** Whole blocks, so that a fence which another block only shows is passed over. */
const BLOCK = /^(`{3,})([^`\n]*)(\n[\s\S]*?\n\1)$/gm;

const withLanguages = (body: string, change: (language: string) => string) =>
  body.replace(BLOCK, (_, fence: string, language: string, rest: string) => fence + change(language) + rest);

export function withRange(body: string, linesAbove: number): string {
  if (linesAbove === 0) return body;
  return withLanguages(body, (name) => (name === "suggestion" ? `suggestion:-${linesAbove}+0` : name));
}

/** The text as it was before `withRange`. */
export const withoutRanges = (body: string) =>
  withLanguages(body, (name) => name.replace(/^(suggestion):-\d+\+0$/, "$1"));
