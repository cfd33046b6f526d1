import { commandIn, isHold, parseCommand } from "../../engine/commands.ts";
import { withoutCode } from "../markdown/code.ts";
import { outline, type Passage } from "../markdown/outline.ts";
import { isAlarm, type Scoped, withScopes } from "../markdown/sections.ts";
import type { Judgement, Outcome, Speaker } from "../reading.ts";
import type { BotFormat, Rule } from "./format.ts";
import { GATEKEEPERS } from "./gatekeepers.ts";
import { NOTICES } from "./notices.ts";
import { REPORTS } from "./reports.ts";
import { REVIEWERS } from "./reviewers.ts";

export const FORMATS = [...REVIEWERS, ...REPORTS, ...GATEKEEPERS, ...NOTICES];
const BY_LOGIN = new Map(FORMATS.flatMap((format) => format.logins.map((login) => [login, format])));

/** Saved `gh` output does not say who is a bot, so a known login counts on either track. A signature, which anyone can paste, does not. */
export function formatOf(source: string, { login, track }: Speaker): BotFormat | undefined {
  const known = BY_LOGIN.get(login.toLowerCase().replace(/^app\/|\[bot\]$/g, ""));
  if (known || track === "human") return known;
  const own = withoutCode(source);
  return FORMATS.find(({ signature }) => signature?.test(own));
}

/** What the format makes of a comment, or nothing if it has to be read as prose. */
export function applyFormat(format: BotFormat, source: string, passages: Scoped[]): Judgement | undefined {
  const lines = passages.filter(({ kind }) => kind !== "log" && kind !== "suggestion");
  for (const rule of format.rules) {
    const matched = matches(rule, source, lines);
    if (matched)
      return { outcome: rule.is, grounds: matched.map((passage) => ({ words: passage.text, passage })) };
  }
  return undefined;
}

function matches(rule: Rule, source: string, lines: Scoped[]): Scoped[] | undefined {
  if (rule.inSource) return rule.when.test(withoutCode(source)) ? lines.slice(0, 1) : undefined;
  const matched = lines.flatMap((line, index) => {
    if (!rule.when.test(line.text) || (line.scope === "settled" && rule.is === "blocking")) return [];
    return (rule.isTag && line.text.length < 70 && !/[.!]\W*$/.test(line.text) && lines[index + 1]) || line;
  });
  return matched.length > 0 ? matched : undefined;
}

const ITS_WORK =
  "(?:(?:an?|the|your|this|ai|pr|code|security) ){0,3}(?:review|suggestions?|summary|description|answer|analysis|report|feedback)";
/** Nothing more may follow, since that could be a finding. */
const END = "(?: (?:for|of|on) (?:this |the |your )?(?:pr|pull request|changes))?\\W*$";

const WORKING = new RegExp(
  `^\\W*(?:(?:preparing|generating|starting|running) ${ITS_WORK}|${ITS_WORK} (?:is )?in progress|(?:[\\w ]{1,20} is )?(?:working|reviewing|analy[sz]ing))${END}`,
  "i",
);
const GAVE_UP = new RegExp(
  `^\\W*(?:(?:failed to|unable to|could not|couldn.t) (?:(?:generate|produce|prepare|complete|finish) ${ITS_WORK}|review (?:this|the) (?:pr|pull request))${END}|\\w+ encountered an error\\W*(?:after \\d.{0,20})?(?:view job\\W*)?$)`,
  "i",
);

/** Whether a bot only says that it is at work, or that its work failed. Either is no verdict on the change. */
export function ownStateIn(
  passages: Passage[],
  ruled: Outcome | undefined,
): "working" | "gave-up" | undefined {
  const [first] = passages;
  if (!first || (ruled !== "notice" && (ruled !== undefined || passages.length > 1))) return undefined;
  const text = first.text.slice(0, 200);
  if (WORKING.test(text)) return "working";
  return GAVE_UP.test(text) ? "gave-up" : undefined;
}

export type BotReport = {
  /** Tells apart the tools that post under one login. Empty if nothing in the comment does. */
  tool: string;
  /** Undefined unless the comment has a known form, and that is beyond doubt. The last two are notices too. */
  outcome: "blocking" | "clear" | "notice" | "working" | "gave-up" | undefined;
};

/** The hidden line by which a tool finds its own comment again. */
const HIDDEN_NAME = /<!--([^<>]{1,200})-->/;
/** A commit or a run's number is not part of a tool's name. */
const SERIAL = /\b[\da-f-]{7,}\b|\b\d+\b/gi;

export function toolOf(body: string, login: string): string {
  const format = formatOf(body, { login, track: "ci" });
  if (!format) return HIDDEN_NAME.exec(withoutCode(body))?.[1]?.replace(SERIAL, "").trim() ?? "";
  return `${format.logins[0] ?? ""}:${format.tools?.exec(body)?.[0] ?? ""}`;
}

export function readBotReport(body: string, login: string): BotReport {
  // The loop obeys no bot's command, so a workflow's hold is kept here, as a tool of its own.
  if (isHold(commandIn({ body })?.name)) return { tool: "/reeve", outcome: "blocking" };
  const whole = parseCommand(body);
  if (whole?.name === "unhold" && !whole.argument) return { tool: "/reeve", outcome: "clear" };
  const format = formatOf(body, { login, track: "ci" });
  const { passages: lines, isCut } = outline(body);
  const passages = withScopes(lines);
  const ruled = format && applyFormat(format, body, passages)?.outcome;
  const outcome = ownStateIn(passages, ruled) ?? ruled;
  const isInDoubt = outcome === "unsure" || (outcome !== "blocking" && (isCut || passages.some(isAlarm)));
  return { tool: toolOf(body, login), outcome: isInDoubt ? undefined : outcome };
}
