// GitLab's only log of an item's title and description is its system notes, which are always in English.
import type { Note } from "./notes.ts";

/** An edit that ticks a box is logged as that alone, whatever else it changed. */
const DESCRIBED = /^(?:changed the description|marked the (?:checklist item|task) )/;
const RENAMED = /^(?:<p>)?changed title from /;
const AS_HTML = /^<p>changed title from <code[^>]*>(.*?)<\/code> to /s;
const AS_MARKDOWN = /^changed title from \*\*(.*?)\*\* to \*\*/s;
const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'" };

export const descriptionEdits = (notes: Note[]) =>
  notes.filter(({ system, body }) => system && DESCRIBED.test(body)).map(({ created_at }) => created_at);

export const renamings = (notes: Note[]) =>
  notes
    .filter(({ system, body }) => system && RENAMED.test(body))
    .map(({ created_at, body }) => ({ at: created_at, from: oldTitle(body) }));

/** Without the marks around the words that changed. */
function oldTitle(note: string): string {
  const html = AS_HTML.exec(note)?.[1];
  if (html === undefined) return (AS_MARKDOWN.exec(note)?.[1] ?? "").replace(/\{-|-\}/g, "");
  return html.replace(/<[^<>]*>/g, "").replace(/&(#39|\w+);/g, (all, name: string) => ENTITIES[name] ?? all);
}
