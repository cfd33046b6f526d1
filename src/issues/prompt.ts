import type { Label } from "../adapters/forge/port.ts";
import type { Issue, IssueGuidance } from "../domain/issue.ts";
import { cut, fenced, shownPath, visibleProse } from "../text/prompt-text.ts";
import type { Mask } from "../text/secrets.ts";
import { count } from "../text/words.ts";
import { BY_A_MAINTAINER, NO_SCOPE_FILE, REPLY_INSTRUCTIONS, TRIAGE_INSTRUCTIONS } from "./instructions.ts";
import type { Message } from "./messages.ts";

/** In characters. */
const LIMITS = {
  issue: 16_000,
  comment: 8_000,
  history: 40_000,
  scope: 12_000,
  template: 3_000,
  candidate: 600,
  labels: 8_000,
};

export type Context = {
  issue: Issue;
  messages: Message[];
  isByMaintainer: boolean;
  scope: string | undefined;
  guidance: IssueGuidance;
  mask: Mask;
};

export type TriageContext = Context & { labels: Label[]; candidates: Issue[] };

export async function triagePrompt(context: TriageContext) {
  const { guidance, labels, candidates, mask } = context;
  const system = [TRIAGE_INSTRUCTIONS, await scopeSection(context)];
  for (const { path, text } of guidance.templates) {
    // A template gives its directions in comments, so those are kept.
    system.push(
      `The issue template ${shownPath(path)}:\n${fenced("template", cut(await mask(text), LIMITS.template))}`,
    );
  }
  const labelLines = labels.map(({ name, description }) =>
    `- ${JSON.stringify(name)} ${description}`.trimEnd(),
  );
  system.push(
    `The repository's labels:\n${(await visibleProse(labelLines.join("\n"), mask, LIMITS.labels)) || "(none)"}`,
  );

  const user = await threadSections(context);
  for (const { number, title, body } of candidates) {
    user.push(
      `Older open issue ${number}, found by search:\n${fenced("untrusted", await visibleProse(`${title}\n\n${body}`, mask, LIMITS.candidate))}`,
    );
  }
  return {
    system: system.join("\n\n"),
    text: [...user, "Triage the issue, and write the first reply."].join("\n\n"),
  };
}

export async function replyPrompt(context: Context) {
  const user = [...(await threadSections(context)), "Write the next reply to the creator."];
  return { system: `${REPLY_INSTRUCTIONS}\n\n${await scopeSection(context)}`, text: user.join("\n\n") };
}

async function scopeSection({ scope, mask }: Context): Promise<string> {
  return scope
    ? `The scope file, written by the maintainers:\n${fenced("scope", await visibleProse(scope, mask, LIMITS.scope))}`
    : NO_SCOPE_FILE;
}

async function threadSections(context: Context): Promise<string[]> {
  const { issue, isByMaintainer, mask } = context;
  const text = `Title: ${issue.title}\nLabels: ${issue.labels.join(", ") || "none"}\n\n${issue.body}`;
  return [
    ...(isByMaintainer ? [BY_A_MAINTAINER] : []),
    `Issue ${issue.number}, from its creator:\n${fenced("untrusted", await visibleProse(text, mask, LIMITS.issue))}`,
    ...(await history(context)),
  ];
}

const SPEAKERS: Record<Message["role"], string> = {
  reeve: "you",
  creator: "the creator",
  maintainer: "a maintainer",
  bystander: "a bystander",
  bot: "a bot",
};

/** The newest messages that fit. Bystanders go first, so that they cannot crowd out the conversation. */
async function history({ messages, mask }: Context): Promise<string[]> {
  const said = messages.filter(({ role, command }) => role !== "bot" && !command);
  const kept = new Map<Message, string>();
  let room = LIMITS.history;
  for (const isBystander of [false, true]) {
    for (const message of said.filter(({ role }) => (role === "bystander") === isBystander).reverse()) {
      const result = message.mark
        ? ` (it ${message.mark.kind === "security" ? "points to the security policy" : message.mark.kind})`
        : "";
      const section = `Comment from ${SPEAKERS[message.role]}${result}:\n${fenced("untrusted", await visibleProse(message.comment.body, mask, LIMITS.comment))}`;
      if (section.length > room) break;
      room -= section.length;
      kept.set(message, section);
    }
  }
  const omitted = said.length - kept.size;
  return [
    ...(omitted > 0 ? [`${count(omitted, "earlier comment")} did not fit.`] : []),
    ...said.flatMap((message) => kept.get(message) ?? []),
  ];
}
