import { type Finding, isAboutSecurity } from "../domain/finding.ts";
import { blockText, codeSpan, inlineText } from "../text/markdown-safe.ts";
import { count } from "../text/words.ts";
import { type Lesson, MAX_LESSONS } from "./record.ts";

/** Well within what any forge takes as one comment. */
const MAX_LIST = 50_000;
const MAX_LISTED_TEXT = 400;

const quoted = (text: string) => blockText(text).replace(/^/gm, "> ").replace(/^> $/gm, ">");
const pathsText = ({ paths }: Lesson) => paths.map(codeSpan).join(", ");
const reach = (lesson: Lesson) =>
  lesson.paths.length > 0 ? `changes to ${pathsText(lesson)}` : "every change in this repository";
const howToForget = ({ id }: Lesson) => `To take it back, comment \`/reeve forget ${id}\`.`;

function aboutText({ about }: Lesson): string | false {
  const items = about.map(
    ({ path, message }) => `- ${path ? `${codeSpan(path)}: ` : ""}${inlineText(message)}`,
  );
  return items.length > 0 && `It is kept with what you dismissed:\n${items.join("\n")}`;
}

export function remembered(lesson: Lesson): string {
  return [
    `Remembered as lesson \`${lesson.id}\`, for ${reach(lesson)}:`,
    quoted(lesson.text),
    aboutText(lesson),
    `It counts from the next review on, and never silences a rule or a security finding. ${howToForget(lesson)}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

export const ONE_COMMAND =
  "Only the first command in a comment counts. Give each of the others in a comment of its own.";

export const alreadyKnown = (lesson: Lesson) =>
  `Reeve already has that as lesson \`${lesson.id}\`. ${howToForget(lesson)}`;

export const isFull = () =>
  notDone(
    "remember",
    `this repository has ${MAX_LESSONS} lessons, which is all that Reeve keeps. See them with \`/reeve lessons\`, forget some or move them to \`REVIEW.md\`, and then repeat it`,
  );

/** `why` is Reeve's own Markdown. */
export const notDone = (command: string, why: string) =>
  `${command === "forget" ? "Nothing was forgotten" : "No lesson was stored"}: ${why}.`;

export function noLessonFromDismissal(finding: Finding): string {
  const why = isAboutSecurity(finding)
    ? "is about security, which no lesson can silence"
    : "comes from a rule, and rules are set in the policy file";
  return `The dismissal counts for this pull request only, and is not kept as a lesson: finding \`${finding.id}\` ${why}.`;
}

export function forgotten(gone: Lesson[], unknown: string[]): string {
  const missing = unknown.map((id) => `\`${id}\``).join(" or ");
  return [
    ...gone.map(({ id, text }) => `Forgot lesson \`${id}\`:\n\n${quoted(text)}`),
    ...(missing ? [`There is no lesson ${missing}. \`/reeve lessons\` lists those that there are.`] : []),
  ].join("\n\n");
}

export const NONE_YET =
  "This repository has no lessons yet. A maintainer teaches one by commenting `/reeve remember TEXT`.";

/** The newest first, as many as one comment holds. */
export function lessonList(lessons: Lesson[]): string {
  if (lessons.length === 0) return NONE_YET;
  const items: string[] = [];
  let length = 0;
  for (const item of lessons.toReversed().map(listItem)) {
    length += item.length + 1;
    if (length > MAX_LIST) break;
    items.push(item);
  }
  const rest = lessons.length - items.length;
  return [
    `This repository has ${count(lessons.length, "lesson")}:`,
    [...items, ...(rest > 0 ? [`- … and ${rest} older`] : [])].join("\n"),
    "To drop one, comment `/reeve forget ID`. In a terminal, `reeve lessons --markdown` prints them in full for `REVIEW.md`.",
  ].join("\n\n");
}

function listItem(lesson: Lesson): string {
  const { id, text, paths, about, source } = lesson;
  const where = paths.length > 0 ? ` in ${pathsText(lesson)}` : "";
  const dismissed = about[0] ? `, dismissing “${inlineText(about[0].message, 120)}”` : "";
  const day = source.at.slice(0, 10);
  const when = /^https?:\/\/[^\s<>()]+$/.test(source.url) ? `[${day}](${source.url})` : day;
  return `- \`${id}\`${where}: ${inlineText(text, MAX_LISTED_TEXT)} (${inlineText(source.by)}, ${when}${dismissed})`;
}

/** For `REVIEW.md`, which a model reads: the maintainers' words stay exactly as they wrote them. */
export function asInstructions(lessons: Lesson[]): string[] {
  const items = lessons.flatMap((lesson) => {
    const where = lesson.paths.length > 0 ? `In ${pathsText(lesson)}: ` : "";
    const dismissed = lesson.about.map(
      ({ path, message }) =>
        `- Said of this finding${path ? ` on ${codeSpan(path)}` : ""}: “${inlineText(message)}”`,
    );
    const [first, ...rest] = [...`${where}${lesson.text}`.split("\n"), ...dismissed];
    return [`- ${first}`, ...rest.map((line) => line && `  ${line}`)];
  });
  return ["## Lessons from earlier reviews", "", ...items];
}
