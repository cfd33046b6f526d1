import { marker } from "../domain/own.ts";
import type { PullRequest } from "../domain/pull.ts";
import { refOf } from "../domain/pull-sign.ts";
import { disarm, fullWidth } from "../text/bot-commands.ts";
import { closingNothing } from "../text/closing-words.ts";
import { digest } from "../text/digest.ts";
import { blockText, codeSpan, inlineText } from "../text/markdown-safe.ts";
import { forTerminal } from "../text/terminal.ts";
import { clip } from "../text/words.ts";
import type { Job, Patch, Pending } from "./record.ts";

const MAX_TITLE = 120;
export const MAX_SUMMARY = 4_000;
const MAX_WHY = 2_000;
const MAX_TRY = 600;

export const CALLED_OFF = "A maintainer called it off.";

export const STARTS_NO_CI =
  "Pushes with the workflow's own token start no CI. Close and reopen the pull request to start it. To avoid that in future, give Reeve a personal access token or an App's token, as the Action's `token` input.";

/** A title ends up in a commit's message, where a reference closes an issue and a bracket can skip CI. */
const LIVE_SIGN = /[#!](?=\d)|(?<=\bG[HL])-(?=\d)|:(?=\/\/)|\[|(?<=^(?:wip|draft)):|^\((?=draft\))/gi;

export function titleOf({ title }: Patch): string {
  const line = disarm(forTerminal(title)).replace(/\s+/g, " ").trim();
  const inert = closingNothing(line.replace(LIVE_SIGN, fullWidth));
  return clip(inert, MAX_TITLE) || "Fix an issue";
}

const trailerOf = ({ parent, changes }: Pending) => `Reeve-Patch: ${digest([parent, changes]).slice(0, 16)}`;

export function commitMessage(job: Job, pending: Pending): string {
  return `${job.pushed ? "Address the review" : titleOf(pending)}\n\n${trailerOf(pending)}\n`;
}

export function isCommitOf(
  pending: Pending,
  { parents, message }: { parents: string[]; message: string },
): boolean {
  return parents.length === 1 && parents[0] === pending.parent && message.includes(trailerOf(pending));
}

export function proofText(
  { proof, tests }: Pick<Patch, "proof" | "tests">,
  show = (path: string) => path,
): string {
  switch (proof) {
    case "untested":
      return "It is untested: Reeve has no sandbox to run the tests in.";
    case "passes":
      return "Reeve ran the tests with this change, and they pass.";
    case "fails-then-passes":
      return `Reeve ran the tests${tests.length > 0 ? `, including ${tests.map(show).join(", ")}` : ""}. They fail without the fix and pass with it.`;
  }
}

export function descriptionOf(
  { issue, order }: Job,
  patch: NonNullable<Job["pushed"]>,
  startsCi: boolean,
): string {
  const parts = [
    `${marker("fix")}\nFixes #${issue.number}.`,
    closingNothing(blockText(patch.summary, MAX_SUMMARY)),
    `**Tests, at ${patch.commit}:** ${closingNothing(proofText(patch, codeSpan))}`,
    startsCi ? "" : `**CI:** ${STARTS_NO_CI}`,
    `<sub>Written by Reeve's model, at the request of ${inlineText(order.by.login)}. Reeve revises it after reviews and failed checks, until someone else pushes to its branch.</sub>`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

/** Forges differ in the line ends and the last blanks that they keep. */
export const descriptionId = (body: string) => digest(body.replaceAll("\r\n", "\n").trim()).slice(0, 16);

export const openedText = (pull: PullRequest) =>
  `I have opened ${refOf(pull)} with a proposed fix. It is not merged yet, and you can follow its review there.`;

export const noticeTopic = (id: string) => `fix ${id}`;

/** `lead` and `next` are Reeve's own Markdown. The rest may be a model's words. */
export function noticeText(lead: string, why: string, tried: string[], next: string): string {
  const tries = tried.map((one) => `- ${inlineText(one, MAX_TRY)}`).join("\n");
  return [`${lead} ${inlineText(why, MAX_WHY)}`, tries && `What it tried:\n${tries}`, next]
    .filter(Boolean)
    .join("\n\n");
}

export const notStartedText = (why: string) => noticeText("Reeve did not start on a fix.", why, [], "");
