import { z } from "zod";
import type { Annotation } from "../port.ts";
import type { Client } from "./client.ts";

const MOST_ANNOTATIONS = 50;
const LONGEST_TITLE = 255;
/** In characters of up to four bytes, of which GitHub takes 64 KB. */
const LONGEST_MESSAGE = 16_000;

const Shown = z.object({ path: z.string(), start_line: z.number(), message: z.string().nullable() });

type Run = { id: number; output: { annotations_count: number } };

/** In GitHub's form. An update appends, so those that the run already shows are left out. */
export async function annotationsToSend(client: Client, wanted: Annotation[], run: Run | undefined) {
  const annotations = wanted.filter(isWellFormed).slice(0, MOST_ANNOTATIONS).map(fieldsOf);
  if (annotations.length === 0 || !run?.output.annotations_count) return annotations;
  const route = "/repos/{owner}/{repo}/check-runs/{check_run_id}/annotations";
  const shown = new Set((await client.list(route, { check_run_id: run.id }, Shown)).map(keyOf));
  return annotations.filter((annotation) => !shown.has(keyOf(annotation)));
}

const keyOf = ({ path, start_line, message }: z.infer<typeof Shown>) =>
  JSON.stringify([path, start_line, message?.trim()]);

function isWellFormed({ path, line, endLine, message }: Annotation): boolean {
  return path !== "" && message.trim() !== "" && line >= 1 && endLine >= line;
}

function fieldsOf({ path, line, endLine, level, title, message }: Annotation) {
  return {
    path,
    start_line: line,
    end_line: endLine,
    annotation_level: level,
    title: firstCharacters(title, LONGEST_TITLE),
    message: firstCharacters(message, LONGEST_MESSAGE),
  };
}

function firstCharacters(text: string, count: number): string {
  return Array.from(text.slice(0, count * 2))
    .slice(0, count)
    .join("");
}
