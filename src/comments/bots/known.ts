import { withoutCode } from "../markdown/code.ts";
import type { Passage } from "../markdown/outline.ts";
import type { Scoped } from "../markdown/sections.ts";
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
