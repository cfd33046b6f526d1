import { wideMatcher } from "../text/globs.ts";
import type { Lesson } from "./record.ts";

/** How much of a prompt lessons may take, in characters. */
export const ROOM = 6_000;
/** What a prompt adds to each lesson and each finding, such as its id. */
const FRAME = 80;

export type Fitting = { given: Lesson[]; leftOut: number };

/** The lessons for a change to these paths, the most relevant first, and how many more had no room. */
export function fitting(lessons: Lesson[], paths: string[]): Fitting {
  const changed = new Set(paths);
  const rank = (lesson: Lesson) => {
    if (lesson.paths.length > 0) return 0;
    if (lesson.about.some(({ path }) => changed.has(path))) return 1;
    return lesson.source.how === "remember" ? 2 : 3;
  };
  const relevant = lessons
    .filter((lesson) => lesson.paths.length === 0 || paths.some(wideMatcher(lesson.paths)))
    .reverse()
    .sort((one, other) => rank(one) - rank(other));

  const given: Lesson[] = [];
  let room = ROOM;
  for (const lesson of relevant) {
    if (sizeOf(lesson) > room) continue;
    given.push(lesson);
    room -= sizeOf(lesson);
  }
  return { given, leftOut: relevant.length - given.length };
}

function sizeOf({ text, paths, about }: Lesson): number {
  const parts = [text + paths.join(", "), ...about.map(({ path, message }) => path + message)];
  return parts.reduce((size, part) => size + part.length + FRAME, 0);
}
