import { marker } from "../domain/own.ts";
import { disarm, fullWidth } from "../text/bot-commands.ts";
import { digest } from "../text/digest.ts";
import { blockText, codeSpan, inlineText } from "../text/markdown-safe.ts";
import { forTerminal } from "../text/terminal.ts";
import { clip } from "../text/words.ts";
import type { Job, Patch } from "./record.ts";

type Pending = NonNullable<Job["pending"]>;

const MAX_TITLE = 120;
const MAX_SUMMARY = 4_000;
const MAX_TRY = 600;

export const STARTS_NO_CI =
  "This token's pushes start no CI. Give Reeve a personal access token or an App's token (the Action's `token` input), or close and reopen the pull request to start CI by hand.";

/** A title ends up in a commit's message, where a reference closes an issue and a bracket can skip CI. */
const LIVE_SIGN = /[#!](?=\d)|(?<=\bGH)-(?=\d)|:(?=\/\/)|\[|(?<=^(?:wip|draft)):/gi;

export function titleOf({ title }: Patch): string {
  const line = disarm(forTerminal(title)).replace(/\s+/g, " ").trim();
  const inert = line.replace(LIVE_SIGN, fullWidth);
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
      return "It is untested: no sandbox is set up, so Reeve ran none of it.";
    case "passes":
      return "Reeve ran the tests with this change, and they pass.";
    case "fails-then-passes":
      return `Reeve ran the tests${tests.length > 0 ? `, with ${tests.map(show).join(", ")}` : ""}: they fail without the fix and pass with it.`;
  }
}

export function descriptionOf(
  { issue, order }: Job,
  patch: NonNullable<Job["pushed"]>,
  startsCi: boolean,
): string {
  const parts = [
    `${marker("fix")}\nFixes #${issue.number}.`,
    blockText(patch.summary, MAX_SUMMARY),
    `**Tests of ${patch.commit}.** ${proofText(patch, codeSpan)}`,
    startsCi ? "" : `**CI.** ${STARTS_NO_CI}`,
    `<sub>A model wrote this for Reeve, at the request of ${inlineText(order.by.login)}. Once a person pushes to its branch, Reeve revises it no more.</sub>`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

/** Forges differ in the line ends and the last blanks that they keep. */
export const descriptionId = (body: string) => digest(body.replaceAll("\r\n", "\n").trim()).slice(0, 16);

export const noticeTopic = (id: string) => `fix ${id}`;

/** `lead` and `next` are Reeve's own Markdown. The rest may be a model's words. */
export function noticeText(lead: string, why: string, tried: string[], next: string): string {
  const tries = tried.map((one) => `- ${inlineText(one, MAX_TRY)}`).join("\n");
  return [`${lead} ${inlineText(why, MAX_TRY)}`, tries && `What it tried:\n${tries}`, next]
    .filter(Boolean)
    .join("\n\n");
}
