import type { Comment } from "../domain/comment.ts";
import { blockText, codeSpan } from "../text/markdown-safe.ts";
import type { Draft } from "./draft.ts";
import { type ReplyKind, replyMarker } from "./messages.ts";

const MAX_TEXT = 12_000;

export type Links = { file(path: string, line?: number): string; securityPolicy: string | undefined };

const CLOSE_REASONS = { spam: "it looks like spam", "out-of-scope": "it is outside the project's scope" };

/** The reply's Markdown, without its marker and without what depends on the mode. */
export function draftText(draft: Draft, links: Links, asked?: Comment): string {
  const lead = asked
    ? `In reply to [${codeSpan(asked.author?.login ?? "a comment")}](${asked.url}):\n\n`
    : "";
  return lead + (draft.kind === "security" ? securityPointer(links) : answerText(draft, links));
}

function answerText(draft: Draft, links: Links): string {
  const sources = draft.sources.map(({ path, line }) => `[${codeSpan(path)}](${links.file(path, line)})`);
  return [
    blockText(draft.text, MAX_TEXT) || "Thank you for writing this up. A maintainer will take it from here.",
    draft.duplicates.length > 0 &&
      `This may be the same as ${draft.duplicates.map((number) => `#${number}`).join(" or ")}.`,
    sources.length > 0 && `Based on ${sources.join(", ")}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function reportPrivately({ securityPolicy, file }: Links): string {
  const where = securityPolicy
    ? `as the [security policy](${file(securityPolicy)}) describes`
    : "through the project's security contact or a maintainer's own address";
  return `report it privately, ${where}, and edit the details out of what you wrote here`;
}

function securityPointer(links: Links): string {
  return `Thank you. This may be a security vulnerability, and anyone who can see this page can read it, so I will not discuss it here. Please ${reportPrivately(links)}.\n\nIf it is not one, there is nothing that you need to do: a maintainer will take it from here.`;
}

export const STILL_PRIVATE =
  "This may still be a security vulnerability, so I will not discuss it here. A maintainer who judges it fit to discuss in public can comment `/reeve triage`, and I will answer.";

export function precautionText(links: Links): string {
  return `Thank you. I cannot look into this just now, and it mentions security. If it is a vulnerability, please ${reportPrivately(links)}.\n\nIf it is not one, there is nothing that you need to do: I will answer as soon as I can.`;
}

export const HAND_OVERS = {
  asked: "Of course. I am leaving this to a maintainer, who will answer here when they can.",
  limit:
    "I am sorry that I have not been able to solve this. I am leaving it to a maintainer, who will answer here when they can.",
  appeal:
    "Thank you for explaining. I may have misjudged this, so I am leaving it to a maintainer to decide.",
  failure:
    "I am sorry, I could not work out an answer. I am leaving this to a maintainer, who will answer here when they can.",
};

export function replyComment(
  to: string,
  kind: ReplyKind,
  text: string,
  { closeReason, willConverse = false }: { closeReason?: Draft["closeReason"]; willConverse?: boolean } = {},
): string {
  const why = closeReason && CLOSE_REASONS[closeReason];
  const endings: Partial<Record<ReplyKind, string>> = {
    closes: `**Closing this, because ${why}.** If I got that wrong, reopen it or ask a maintainer to, and I will not close it again.`,
    declines: `**A maintainer may close this, because ${why}.** If I got that wrong, say so here, and I will pass it on.`,
  };
  const offersPerson = willConverse && (kind === "asks" || kind === "answers" || kind === "acknowledges");
  const signature = `<sub>An automated reply from Reeve.${offersPerson ? " If you would rather talk to a person, just say so." : ""}</sub>`;
  return [`${replyMarker({ to, kind })}\n${text}`, endings[kind], signature].filter(Boolean).join("\n\n");
}
