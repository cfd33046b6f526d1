import { RULES } from "../src/review/rules/all.ts";

/** The generated file, by its path. The policy may import no feature, and should not have to load the rules. */
export function ruleSummaries(): Record<string, string> {
  const rows = RULES.map(({ id, summary }) => `  [${JSON.stringify(id)}, ${JSON.stringify(summary)}],\n`);
  return {
    "src/policy/rule-summaries.ts": `// Generated from src/review/rules/all.ts by \`npm run docs\`.

// biome-ignore format: one rule a line
export const RULE_SUMMARIES: [id: string, summary: string][] = [
${rows.join("")}];
`,
  };
}
