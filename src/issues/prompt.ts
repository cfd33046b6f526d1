import type { Label } from "../adapters/forge/port.ts";
import type { Issue, IssueGuidance } from "../domain/issue.ts";
import { cut, fenced, shownPath, visibleProse } from "../text/prompt-text.ts";
import type { Mask } from "../text/secrets.ts";
import { count } from "../text/words.ts";
import {
  ASIDE_INSTRUCTIONS,
  BY_A_MAINTAINER,
  GIVEN_BACK,
  NO_SCOPE_FILE,
  REPLY_INSTRUCTIONS,
  TRIAGE_INSTRUCTIONS,
} from "./instructions.ts";
import { callsMaintainer, isAside, lastCommandIn, type Message, warnsOfVulnerability } from "./messages.ts";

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
  /** The comment to answer, if it is not the creator's. */
  asker?: Message | undefined;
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
  const { asker, mask } = context;
  const task = asker
    ? `Answer this comment from a bystander:\n${fenced("untrusted", await visibleProse(asker.comment.body, mask, LIMITS.comment))}`
    : "Write the next reply to the creator.";
  return {
    system: `${asker ? ASIDE_INSTRUCTIONS : REPLY_INSTRUCTIONS}\n\n${await scopeSection(context)}`,
    text: [...(await threadSections(context)), task].join("\n\n"),
  };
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
    ...(isGivenBack(context.messages) ? [GIVEN_BACK] : []),
  ];
}

function isGivenBack(messages: Message[]): boolean {
  const last = messages.findLast(({ role }) => role === "reeve");
  const { lastCommand, since } = lastCommandIn(messages);
  return lastCommand !== undefined && last !== undefined && callsMaintainer(last) && !since.includes(last);
}

function resultOf(message: Message): string {
  if (warnsOfVulnerability(message)) return " (it points to the security policy)";
  if (isAside(message)) return " (it answers a bystander)";
  return message.mark ? ` (it ${message.mark.kind})` : "";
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
      const section = `Comment from ${SPEAKERS[message.role]}${resultOf(message)}:\n${fenced("untrusted", await visibleProse(message.comment.body, mask, LIMITS.comment))}`;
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
