import type { Problem } from "../../domain/blocker.ts";
import { clip } from "../../text/words.ts";
import { type Place, placeIn } from "./markdown/inline.ts";
import type { Remark } from "./remarks.ts";
import type { Scoped } from "./sections.ts";

const MAX_TEXT = 300;
const MAX_PROBLEMS = 100;
/** How many passages after a finding may still be giving its place. */
const PLACE_REACH = 2;

export function problemOf(words: string): Problem {
  return { text: clip(words, MAX_TEXT), ...placeIn(words.slice(0, 2_000)) };
}

/** One problem for each finding: the entries of its lists where it has any, else the objecting passages. */
export function problemsIn(passages: Scoped[], objections: Remark[], remarks: Remark[]): Problem[] {
  const objecting = byPassage(objections);
  const spared = new Set(remarks.filter(({ act }) => SPARING.has(act)).map(({ passage }) => passage));
  const found: Scoped[] = [];
  let lead: Scoped | undefined;
  for (const passage of passages) {
    const isEntry = passage.kind === "item" && isLive(passage) && !spared.has(passage);
    const isListed = isEntry && (lead !== undefined || passage.scope === "findings");
    if (isListed && lead && found.at(-1) === lead && isLeadIn(lead)) found.pop();
    if ((isListed || objecting.has(passage)) && !elaborates(passage, found.at(-1))) found.push(passage);
    if (passage.level === 0 || passage.kind === "heading")
      lead = objecting.has(passage)
        ? passage
        : lead && passage.kind === "prose" && placeIn(passage.text).line
          ? lead
          : undefined;
  }
  const specific = found.filter((passage) => !isBareVerdict(passage, objecting.get(passage)));
  const problems = (specific.length > 0 ? specific : found).slice(0, MAX_PROBLEMS).map((passage) => {
    const words = wordsOf(passage, objecting.get(passage));
    return { text: clip(words, MAX_TEXT), ...placeOf(passage, passages, found) };
  });
  return [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()];
}

const SPARING = new Set<Remark["act"]>(["optional", "waiver", "progress", "approval", "excuse"]);

function byPassage(objections: Remark[]): Map<Scoped, Remark[]> {
  const groups = new Map<Scoped, Remark[]>();
  for (const remark of objections) {
    const group = groups.get(remark.passage) ?? [];
    group.push(remark);
    groups.set(remark.passage, group);
  }
  return groups;
}

function isLive({ scope }: Scoped): boolean {
  return scope === "open" || scope === "findings" || scope === "blocking";
}

function isLeadIn({ kind, text }: Scoped): boolean {
  return (
    text.endsWith(":") || (kind !== "item" && /\b(?:issues|problems|following|these|things)\b/i.test(text))
  );
}

/** What stands under a finding's own heading or bullet explains that finding. */
function elaborates(passage: Scoped, finding: Scoped | undefined): boolean {
  if (!finding || isLeadIn(finding)) return false;
  if (finding.kind === "item")
    return (
      passage.kind !== "heading" &&
      (passage.level > finding.level || (passage.level === finding.level && passage.kind !== "item"))
    );
  if (passage.kind === "suggestion") return true;
  const isNumbered = /^\W*\d/.test(finding.text);
  return (
    passage.titles.some((title) => title.text === finding.text) && (isNumbered || passage.kind === "prose")
  );
}

function isBareVerdict(passage: Scoped, remarks: Remark[] = []): boolean {
  return passage.text.length < 40 && remarks.some(({ act }) => act === "rejection");
}

function wordsOf(passage: Scoped, remarks: Remark[] = []): string {
  const isCode = passage.kind === "log" || passage.kind === "suggestion";
  if (remarks.length === 0 || (!isCode && passage.text.length <= MAX_TEXT)) return passage.text;
  return [...new Set(remarks.map(({ words }) => words))].join(" ");
}

/** Its own place, else one given just after it, else its heading's. */
function placeOf(passage: Scoped, passages: Scoped[], findings: Scoped[]): Place {
  const start = passages.indexOf(passage) + 1;
  const after = passages.slice(start, start + PLACE_REACH);
  const end = after.findIndex(
    (next) =>
      findings.includes(next) ||
      next.kind === "heading" ||
      next.kind === "label" ||
      next.scope !== passage.scope ||
      (next.kind === "item" && passage.kind === "item" && next.level <= passage.level),
  );
  const sources = [passage, ...(end < 0 ? after : after.slice(0, end)), ...passage.titles];
  const places = sources
    .filter(({ kind }) => kind !== "suggestion")
    .map(({ text }) => placeIn(text.slice(0, 2_000)));
  const own = places[0]?.path;
  return (
    places.find(({ path, line }) => line && (!own || path?.endsWith(own))) ??
    places.find(({ path }) => path) ??
    {}
  );
}
