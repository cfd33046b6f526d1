import type { Problem } from "../../domain/blocker.ts";
import { clip } from "../../text/words.ts";
import type { Act } from "./acts.ts";
import { type Place, placeIn } from "./markdown/places.ts";
import type { Remark } from "./remarks.ts";
import type { Scoped } from "./sections.ts";

const MAX_TEXT = 300;
const MAX_PROBLEMS = 200;
/** How many passages after a finding may still be giving its place. */
const PLACE_REACH = 2;
const SPARING = new Set<Act>(["optional", "waiver", "progress", "approval", "excuse"]);
const ANNOUNCES = /\b(?:issues?|problems|following|these|things|below)\b/i;

/** One problem for each passage that objects, and for each entry of a list that an objection leads into. */
export function problemsIn(passages: Scoped[], objections: Remark[], remarks: Remark[]): Problem[] {
  const objecting = byPassage(objections);
  const spared = new Set(remarks.filter(({ act }) => SPARING.has(act)).map(({ passage }) => passage));
  const found = findings(passages, objecting, spared);
  const isFound = new Set(found);
  const specific = found.filter((passage) => !isBareVerdict(passage, objecting.get(passage)));
  const problems = (specific.length > 0 ? specific : found).slice(0, MAX_PROBLEMS).map((passage) => ({
    text: clip(wordsOf(passage, objecting.get(passage)), MAX_TEXT),
    ...placeOf(passage, passages, isFound),
  }));
  return [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()];
}

function byPassage(remarks: Remark[]): Map<Scoped, Remark[]> {
  const groups = new Map<Scoped, Remark[]>();
  for (const remark of remarks) {
    const group = groups.get(remark.passage) ?? [];
    group.push(remark);
    groups.set(remark.passage, group);
  }
  return groups;
}

function findings(passages: Scoped[], objecting: Map<Scoped, Remark[]>, spared: Set<Scoped>): Scoped[] {
  const found: Scoped[] = [];
  let lead: Scoped | undefined;
  for (const passage of passages) {
    const isListed = isOpenEntry(passage) && !spared.has(passage) && (lead || passage.scope === "findings");
    if (isListed && lead && found.at(-1) === lead && isLeadIn(lead)) found.pop();
    if ((isListed || objecting.has(passage)) && !elaborates(passage, found.at(-1))) found.push(passage);
    if (passage.level > 0 && passage.kind !== "heading") continue;
    if (objecting.has(passage)) lead = passage;
    else if (!keepsListOpen(passage)) lead = undefined;
  }
  return found;
}

function isOpenEntry({ kind, scope }: Scoped): boolean {
  return kind === "item" && (scope === "open" || scope === "findings" || scope === "blocking");
}

/** Links to the code, and words such as "Please see:", stand between an objection and its entries. */
function keepsListOpen({ kind, text }: Scoped): boolean {
  return (kind === "prose" && /^\S+:\d+$/.test(text)) || (kind === "label" && text.endsWith(":"));
}

function isLeadIn({ kind, text }: Scoped): boolean {
  return (
    text.endsWith(":") ||
    (kind !== "item" && text.length < 100 && ANNOUNCES.test(text) && !text.includes(": "))
  );
}

/** What stands under a finding's own heading or bullet explains that finding. */
function elaborates(passage: Scoped, finding: Scoped | undefined): boolean {
  if (!finding || isLeadIn(finding)) return false;
  if (passage.kind === "suggestion") return true;
  if (finding.kind === "item") {
    if (passage.kind === "heading") return false;
    return passage.kind === "item" ? passage.level > finding.level : passage.level >= finding.level;
  }
  const isBelow = passage.titles.some(({ text }) => text === finding.text);
  return isBelow && (/^\W*\d/.test(finding.text) || (passage.kind === "prose" && finding.text.length > 30));
}

function isBareVerdict(passage: Scoped, remarks: Remark[] = []): boolean {
  return passage.text.length < 40 && remarks.length > 0 && remarks.every(({ act }) => act === "rejection");
}

function wordsOf({ kind, text }: Scoped, remarks: Remark[] = []): string {
  const isWhole = kind !== "log" && kind !== "suggestion" && text.length <= MAX_TEXT;
  return isWhole || remarks.length === 0 ? text : [...new Set(remarks.map(({ words }) => words))].join(" ");
}

/** Its own place, else one given just after it, else its heading's. */
function placeOf(passage: Scoped, passages: Scoped[], found: Set<Scoped>): Place {
  const start = passages.indexOf(passage) + 1;
  const after = passages.slice(start, start + PLACE_REACH);
  const end = after.findIndex((next) => found.has(next) || !isAbout(next, passage));
  const sources = [passage, ...(end < 0 ? after : after.slice(0, end)), ...passage.titles];
  const places = sources.map(({ kind, text }) => (kind === "suggestion" ? {} : placeIn(text)));
  const own = places[0]?.path;
  const exact = places.find(({ path, line }) => line && (!own || path?.endsWith(own)));
  return exact ?? places.find(({ path }) => path) ?? {};
}

function isAbout(next: Scoped, finding: Scoped): boolean {
  if (next.kind === "heading" || next.kind === "label" || next.kind === "row") return false;
  if (next.kind === "item" && finding.kind === "item") return next.level > finding.level;
  return next.scope === finding.scope && !/^nit/i.test(next.text);
}
