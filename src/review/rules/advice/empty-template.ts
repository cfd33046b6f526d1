import type { Rule } from "../rule.ts";

export const emptyTemplate: Rule = ({ change: { description }, guidance: { pullTemplate } }) => {
  if (description === undefined || !pullTemplate?.trim()) return [];
  const given = new Set(visibleLines(pullTemplate));
  if (visibleLines(description).some((line) => !given.has(line))) return [];
  const problem = description.trim() ? "is the pull request template, unfilled" : "is empty";
  const message = `The description ${problem}. Fill in the template: say what changes, and why.`;
  return [{ path: "", line: 1, message }];
};

function visibleLines(markdown: string): string[] {
  return markdown
    .replace(/<!--[\s\S]*?(-->|$)/g, "")
    .split("\n")
    .map((line) => line.replace(/\s+/g, " ").trim())
    .filter(Boolean);
}
