import { isUtf8 } from "node:buffer";
import type { ReadFile } from "../../domain/change.ts";
import type { Edit } from "../../domain/edit.ts";
import type { Suggestion } from "../../review/suggestion.ts";
import { groupBy } from "../../text/group-by.ts";

/** `why` is Reeve's own Markdown, and follows the finding's id. */
type Skipped = { id: string; why: string };
/** `refusal` says why a whole command counts for nothing. */
export type Choice = { suggestions: Suggestion[]; skipped: Skipped[]; refusal?: string };
export type Applied = { edits: Edit[]; applied: Suggestion[]; skipped: Skipped[] };

const BOM = "\uFEFF";
const endOf = (line = "") => /\r?\n$/.exec(line)?.[0] ?? "";
const withoutEnd = (line: string) => line.slice(0, line.length - endOf(line).length);

/** Of two that overlap, the earlier in the list wins. Every byte outside the replaced lines stays. */
export async function editsFor(suggestions: Suggestion[], read: ReadFile): Promise<Applied> {
  const result: Applied = { edits: [], applied: [], skipped: [] };
  for (const [path, inFile] of groupBy(suggestions, ({ path }) => path)) {
    const bytes = await read(path);
    if (!bytes || !isUtf8(bytes)) {
      const why = bytes ? "its file is not UTF-8 text" : "its file cannot be read";
      result.skipped.push(...inFile.map(({ id }) => ({ id, why })));
      continue;
    }
    const whole = Buffer.from(bytes).toString();
    const mark = whole.startsWith(BOM) ? BOM : "";
    const lines = whole.slice(mark.length).split(/(?<=\n)/);
    const fitting: Suggestion[] = [];
    for (const suggestion of inFile) {
      if (fitting.some((other) => isSameChange(other, suggestion))) continue;
      const why = misfit(suggestion, lines, fitting);
      if (why) result.skipped.push({ id: suggestion.id, why });
      else fitting.push(suggestion);
    }
    if (fitting.length === 0) continue;
    result.applied.push(...fitting);
    result.edits.push({ path, text: mark + replaced(lines, fitting) });
  }
  return result;
}

const isSameChange = (one: Suggestion, other: Suggestion) =>
  one.line === other.line && one.endLine === other.endLine && one.after === other.after;

/** The same code elsewhere in the file is no match: it may mean something else there. */
function misfit({ line, endLine, before }: Suggestion, lines: string[], taken: Suggestion[]) {
  const present = lines.slice(line - 1, endLine).map(withoutEnd);
  if (present.length !== endLine - line + 1 || present.join("\n") !== before)
    return "its lines are not as the review quoted them";
  const rival = taken.find((other) => other.line <= endLine && line <= other.endLine);
  return rival && `it changes the same lines as \`${rival.id}\``;
}

function replaced(lines: string[], suggestions: Suggestion[]): string {
  const result = [...lines];
  for (const { line, endLine, after } of suggestions) {
    const end = endOf(lines[line - 1]) || endOf(lines[line - 2]) || "\n";
    result.fill("", line - 1, endLine);
    result[line - 1] = after.split("\n").join(end) + endOf(lines[endLine - 1]);
  }
  return result.join("");
}
