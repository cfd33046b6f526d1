import { blockText, codeSpan } from "../text/markdown-safe.ts";
import type { Draft } from "./draft.ts";
import { type ReplyKind, replyMarker } from "./messages.ts";

const MAX_TEXT = 12_000;

export type Links = { file(path: string, line?: number): string; securityPolicy: string | undefined };

const CLOSE_REASONS = { spam: "it looks like spam", "out-of-scope": "it is outside the project's scope" };

/** The reply's Markdown, without its marker and without what depends on the mode. */
export function draftText(draft: Draft, links: Links): string {
  if (draft.kind === "security") return securityPointer(links);
  const sources = draft.sources.map(({ path, line }) => `[${codeSpan(path)}](${links.file(path, line)})`);
  return [
    blockText(draft.text, MAX_TEXT) || "Thank you. This is now with the maintainers.",
    draft.duplicates.length > 0 &&
      `This may be the same as ${draft.duplicates.map((number) => `#${number}`).join(" or ")}.`,
    sources.length > 0 && `See ${sources.join(", ")}.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function securityPointer({ securityPolicy, file }: Links): string {
  const where = securityPolicy
    ? `as the [security policy](${file(securityPolicy)}) describes`
    : "to the maintainers; the repository's security policy or their profiles should say how";
  return `This may be a security vulnerability, so it will not be discussed here. Please report it privately, ${where}, and remove the details from this page.`;
}

export const HAND_OVERS = {
  asked: "Of course. I am leaving this to a maintainer, and will not reply again here.",
  limit:
    "I have not been able to settle this, so I am leaving it to a maintainer, and will not reply again here.",
  appeal: "I am leaving it to a maintainer to look at this again.",
  failure: "I could not work out an answer to this, so I am leaving it to a maintainer.",
};

export function replyComment(
  to: string,
  kind: ReplyKind,
  text: string,
  { closeReason, willConverse = false }: { closeReason?: Draft["closeReason"]; willConverse?: boolean } = {},
): string {
  const why = closeReason && CLOSE_REASONS[closeReason];
  const endings: Partial<Record<ReplyKind, string>> = {
    closes: `**Closing this, because ${why}.** I will not read further comments while it is closed. If that is a mistake, a maintainer can reopen it, and it will then stay open.`,
    declines: `**A maintainer may close this, because ${why}.** If that is a mistake, say so here.`,
  };
  const isConversation = willConverse && (kind === "asks" || kind === "answers");
  const signature = `<sub>An automated reply from Reeve.${isConversation ? " Ask for a person at any time." : ""}</sub>`;
  return [`${replyMarker({ to, kind })}\n${text}`, endings[kind], signature].filter(Boolean).join("\n\n");
}
