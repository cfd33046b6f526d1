/** The note under a generated page's title. */
export const generatedFrom = (source: string) =>
  `> This page is generated from \`${source}\` by \`npm run docs\`.`;

export const isGenerated = (page: string) => /^# .*\n\n> This page is generated from /.test(page);

export const cell = (text: string) => text.replaceAll("|", "\\|");

export function table(headings: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map(cell).join(" | ")} |`;
  return [line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line)].join("\n");
}
