import { withoutCode } from "../markdown/code.ts";
import type { Judgement, Speaker } from "../reading.ts";
import type { Scoped } from "../sections.ts";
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
