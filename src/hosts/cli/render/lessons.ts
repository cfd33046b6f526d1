import { type Paint, paragraphs } from "../../../app/output.ts";
import type { Lesson } from "../../../lessons/record.ts";
import { asInstructions, NONE_YET } from "../../../lessons/wording.ts";
import { forTerminal } from "../../../text/terminal.ts";

export function lessonsText(lessons: Lesson[], paint: Paint): string[] {
  return lessons.length === 0 ? [NONE_YET] : paragraphs(...lessons.map((one) => lessonText(one, paint)));
}

export const forgottenText = (lessons: Lesson[], paint: Paint) =>
  lessons.map(({ id, text }) => `Forgot ${paint(id, "bold")}: ${paint(text)}`);

export const lessonsMarkdown = (lessons: Lesson[]) =>
  asInstructions(lessons).map((line) => forTerminal(line));

function lessonText({ id, text, paths, about, source }: Lesson, paint: Paint): string[] {
  const lines = [
    ...text.split("\n").map((line) => paint(line)),
    ...about.map(({ path, message }) => paint(`Dismissed${path && ` on ${path}`}: ${message}`, "dim")),
    paint(`${source.by}, ${source.at.slice(0, 10)}, ${source.url}`, "dim"),
  ];
  const heading = `${paint(id, "bold")} ${paint(paths.length > 0 ? `in ${paths.join(", ")}` : "everywhere")}`;
  return [heading, ...lines.map((line) => line && `  ${line}`)];
}
