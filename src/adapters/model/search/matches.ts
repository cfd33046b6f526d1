import { groupBy } from "../../../text/group-by.ts";
import type { Mask } from "../../../text/secrets.ts";
import { count } from "../../../text/words.ts";
import type { ToolResult } from "../port.ts";
import { listing, shownLine, shownPath, untrusted } from "../tool-output.ts";
import type { Pattern } from "./pattern.ts";
import { type FileHits, linesOf, type Scan } from "./scan.ts";

type Page = { offset?: number; context?: number };

const PAGE_MATCHES = 50;
const MOST_CONTEXT = 20;
const FILES_AFTER_PAGE = 15;
const NAMED_LEFT_OUT = 5;
const EXCERPT = { length: 200, lead: 80 };

const WHY: Record<Scan["leftOut"][number][1], string> = {
  "too-large": "over 4 MiB",
  binary: "code with zero bytes in it",
  "no-room": "beyond the 256 MiB that are held for searching; read_file reads them",
  absent: "missing from the copy that is searched; try read_file",
  "no-time": "time ran out; narrow the text or the path",
};

/** One page of the matching lines under their paths, and then the next files with their counts. */
export async function matchListing(
  scan: Scan,
  pattern: Pattern,
  mask: Mask,
  { offset = 0, context = 0 }: Page,
): Promise<ToolResult> {
  const total = scan.found.reduce((sum, { hits }) => sum + hits.length, 0);
  const page: string[] = [];
  const later: string[] = [];
  let passed = 0;
  for (const file of scan.found) {
    const from = Math.max(0, offset - passed);
    const hits = file.hits.slice(from, from + PAGE_MATCHES - page.length);
    const more = file.hits.length - from - hits.length;
    passed += file.hits.length;
    if (from >= file.hits.length) continue;
    const name = await shownPath(file.path, mask);
    const [first, ...rest] =
      hits.length > 0 ? linesAround(file, hits, pattern, Math.min(context, MOST_CONTEXT)) : [];
    if (first) page.push(`${name}\n${first}`, ...rest);
    if (more > 0) later.push(`${name} (${more} more)`);
    if (later.length === FILES_AFTER_PAGE) break;
  }

  const totals = `${count(total, "matching line")} in ${scan.found.length} of ${count(scan.searched, "text file")} searched.`;
  const gaps = await gapsIn(scan, mask);
  return listing([...page, ...later], (shown) => {
    const next = offset + Math.min(shown, page.length);
    return [
      totals,
      context > MOST_CONTEXT && `Context is at most ${MOST_CONTEXT} lines.`,
      next < total && `The output was cut. Go on with offset ${next}.`,
      ...gaps,
    ];
  });
}

/** An item for each hit. As in grep, a colon marks a match and a dash its context, and no line comes twice. */
function linesAround(file: FileHits, hits: number[], pattern: Pattern, context: number): string[] {
  const lines = linesOf(file.maskedText());
  const isHit = new Set(file.hits);
  let from = 0;
  return hits.map((hit, place) => {
    const first = Math.max(from, hit - context);
    from = Math.min(hit + context + 1, hits[place + 1] ?? lines.length);
    const shown = lines.slice(first, from).map((line, index) => {
      const at = isHit.has(first + index) ? pattern.placeIn(line) : -1;
      const text = excerpt(line, at);
      return `${first + index + 1}${at < 0 ? "-" : ":"} ${context > 0 ? text : text.trimStart()}`;
    });
    return shown.join("\n");
  });
}

function excerpt(line: string, at: number): string {
  if (line.length <= EXCERPT.length || at <= EXCERPT.lead) return shownLine(line, EXCERPT.length);
  // Providers reject half a surrogate pair.
  return `…${shownLine(line.slice(at - EXCERPT.lead).replace(/^[\uDC00-\uDFFF]/, ""), EXCERPT.length)}`;
}

/** Without these, a search that finds nothing would pass for proof that nothing is there. */
async function gapsIn({ leftOut }: Scan, mask: Mask): Promise<string[]> {
  const notes: string[] = [];
  for (const [why, files] of groupBy(leftOut, ([, reason]) => reason)) {
    const names = await Promise.all(files.slice(0, NAMED_LEFT_OUT).map(([path]) => shownPath(path, mask)));
    const which = names.length < files.length ? `, the first ${names.length} of them` : "";
    notes.push(`Not searched: ${count(files.length, "file")} (${WHY[why]})${which}:`, untrusted(names, []));
  }
  return notes;
}
