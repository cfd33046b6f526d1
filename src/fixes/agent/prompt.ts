import type { Finding } from "../../domain/finding.ts";
import { placeText } from "../../domain/place.ts";
import { shownOutput } from "../../proof/output.ts";
import { revealInvisible } from "../../text/invisible.ts";
import { cut, fenced, shownPath, visibleProse } from "../../text/prompt-text.ts";
import type { Mask } from "../../text/secrets.ts";
import { diffOf } from "../../text/unified-diff.ts";
import { count } from "../../text/words.ts";
import type { FileEdit } from "./overlay.ts";
import type { FixTask, Rejection } from "./task.ts";

const MAX = { title: 300, body: 20_000, comment: 4_000, guidance: 12_000, left: 20_000, diff: 60_000 };
const MAX_COMMENTS = 20;
const MAX_DIFF_LINES = 2_000;

const sections = (parts: (string | false | undefined)[]) => parts.filter(Boolean).join("\n\n");

const quoted = async (name: string, text: string, length: number, mask: Mask) =>
  fenced(name, await visibleProse(text, mask, length));

/** For text that quotes code, of which nothing may be dropped. */
const listed = async (name: string, text: string, mask: Mask) =>
  fenced(name, cut(revealInvisible(await mask(text)), MAX.left));

export const shownReasons = (reasons: string[], mask: Mask) => listed("reasons", reasons.join("\n"), mask);

export async function aboutIssue({ issue, onPull, hint }: FixTask, mask: Mask): Promise<string> {
  const kind = onPull ? "pull request" : "issue";
  const comments = issue.comments.slice(-MAX_COMMENTS);
  const omitted = issue.comments.length - comments.length;
  const parts = [
    `The title of ${kind} ${issue.number}:\n${await quoted("title", issue.title, MAX.title, mask)}`,
    `Its text:\n${await quoted(onPull ? "description" : "issue", issue.body, MAX.body, mask)}`,
    omitted > 0 && `Left out here: ${count(omitted, "earlier comment")}.`,
  ];
  for (const { by, isMaintainer, body } of comments) {
    const who = isMaintainer ? "a maintainer" : "someone who is not a maintainer";
    parts.push(`A comment by ${who}:\n${await quoted("comment", `${by}:\n${body}`, MAX.comment, mask)}`);
  }
  if (onPull)
    parts.push(`The files that it changes:\n${await listed("paths", onPull.paths.join("\n"), mask)}`);
  for (const finding of onPull?.findings ?? [])
    parts.push(`An open finding:\n${await listed("finding", findingText(finding), mask)}`);
  if (hint)
    parts.push(
      `The maintainer who asked for the fix added:\n${await quoted("hint", hint, MAX.comment, mask)}`,
    );
  return sections(parts);
}

function findingText(finding: Finding): string {
  const { severity, path, line, removed, message, quote, suggestion } = finding;
  return sections([
    `${severity}${path && `, at ${placeText(finding)}`}: ${message}`,
    quote &&
      `${removed ? `The code that the change removed, near line ${line} of the present file` : "The code"}:\n${quote}`,
    suggestion && `The review suggests:\n${suggestion}`,
  ]);
}

export async function aboutProject({ guidance }: FixTask, mask: Mask): Promise<string> {
  const parts = [
    guidance.scope &&
      `The maintainers describe the project's scope:\n${await visibleProse(guidance.scope, mask, MAX.guidance)}`,
  ];
  for (const { path, text } of guidance.instructions) {
    parts.push(
      `The maintainers' instructions in ${shownPath(await mask(path))}:\n${await visibleProse(text, mask, MAX.guidance)}`,
    );
  }
  return sections(parts);
}

type WorkSoFar = {
  files: FileEdit[];
  left: string | undefined;
  /** What the tests printed, if they fail before any edit. */
  failingAlready: string | undefined;
  isBugFix: boolean;
  rejection: Rejection | undefined;
};

/** All that a try knows of those before it. */
export async function aboutWork(soFar: WorkSoFar, mask: Mask): Promise<string> {
  const { files, left, failingAlready, isBugFix, rejection } = soFar;
  return sections([
    isBugFix && "This counts as a bug fix.",
    failingAlready !== undefined &&
      `The tests fail before any edit. If that has nothing to do with your task, give up and say so. They print:\n${await shownOutput(failingAlready, mask)}`,
    files.length > 0 && `The checkout already holds this patch:\n${await shownPatch(files, mask)}`,
    left !== undefined &&
      `It is an open pull request. Revise it so that what is left is settled, as far as that serves the issue:\n${await listed("left", left, mask)}`,
    rejection &&
      `Your last answer was not accepted. Mend this, or give up:\n${await shownReasons(rejection.reasons, mask)}`,
    rejection?.output !== undefined && `The tests printed:\n${await shownOutput(rejection.output, mask)}`,
    "Do the work now, and then answer.",
  ]);
}

async function shownPatch(files: FileEdit[], mask: Mask): Promise<string> {
  const masked: FileEdit[] = [];
  // Whole files are masked, since a hunk may hold only a piece of a key.
  for (const { path, original, text } of files) {
    masked.push({
      path: await mask(path),
      original: original && (await mask(original)),
      text: text && (await mask(text)),
    });
  }
  const names = masked.map(({ path }) => path).join("\n");
  const diff = diffOf(masked, MAX_DIFF_LINES)?.diff ?? `It is too large to show. It changes:\n${names}`;
  return fenced("patch", cut(revealInvisible(diff), MAX.diff));
}
