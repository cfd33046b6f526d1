import { spokenLines } from "../../text/spoken-lines.ts";
import { clip } from "../../text/words.ts";
import { applyFormat, formatOf, ownStateIn } from "../bots/read.ts";
import { MAX_LENGTH, outline } from "../markdown/outline.ts";
import { isAlarm, type Scoped, withScopes } from "../markdown/sections.ts";
import type { Judgement, Reading, Speaker } from "../reading.ts";
import { problemsIn } from "./problems.ts";
import { judgeProse } from "./prose.ts";
import { normalise } from "./wording/clause.ts";
import { NOTICE } from "./wording/stances.ts";

const MAX_WORDS = 200;
const TOO_LONG = "The comment is too long or too deeply nested to read in full.";
const MAY_ENCLOSE = /<(?:blockquote|pre|code|!--)|^(?: {4}|\t)/im;

/** Guesses what a comment says about merging, from a known bot's format or else from its wording. */
export function readComment(body: string, speaker: Speaker): Reading {
  const reading = readAll(body, speaker);
  if (!reading.isRelease || speaker.track === "ci" || !MAY_ENCLOSE.test(body)) return reading;
  // An objection counts even in HTML's quotes and code, or indented. A person's release has to be their own word.
  return { ...reading, isRelease: readAll(spokenLines(body).join("\n"), speaker).isRelease };
}

function readAll(body: string, speaker: Speaker): Reading {
  const { passages: lines, isCut } = outline(body);
  const passages = withScopes(lines);
  const judged = judge(body.slice(0, MAX_LENGTH), passages, speaker);
  const isUnread = isCut && (judged.outcome === "clear" || judged.outcome === "notice");
  const { outcome, grounds, isHold = false, isRelease = false } = judged;
  if (isUnread)
    return { verdict: "unsure", words: TOO_LONG, problems: [], isNotice: false, isHold, isRelease: false };
  const problems = outcome === "blocking" ? problemsIn(passages, grounds) : [];
  if (outcome === "blocking" && problems.length === 0) problems.push({ text: "It reports a failure." });
  const isNotice = outcome === "notice";
  const words = isNotice ? "" : clip(grounds[0]?.words ?? "", MAX_WORDS);
  return { verdict: isNotice ? "clear" : outcome, words, problems, isNotice, isHold, isRelease };
}

/** A format that is recognised decides, but prose may still settle its doubt or raise an alarm. */
function judge(source: string, passages: Scoped[], speaker: Speaker): Judgement {
  const format = formatOf(source, speaker);
  const ruling = format && applyFormat(format, source, passages);
  const alarms = passages.filter(isAlarm).map((passage): Scoped => ({ ...passage, scope: "open" }));
  if (ruling) {
    const doubted = ruling.outcome === "unsure" ? passages : ruling.outcome === "clear" ? alarms : [];
    const prose = judgeProse(doubted, speaker.track);
    return prose.outcome === "blocking" ? prose : ruling;
  }
  const isBot = speaker.track === "ci";
  if (isBot && ownStateIn(passages, undefined)) return { outcome: "notice", grounds: [] };
  const prose = judgeProse(passages, speaker.track);
  if (prose.outcome !== "clear" || prose.isRelease) return prose;
  const opening = normalise(passages[0]?.text.slice(0, 400) ?? "");
  const isNotice = isBot
    ? opening === "" || NOTICE.test(opening)
    : opening.startsWith("/") && passages.length === 1;
  return isNotice ? { outcome: "notice", grounds: [] } : prose;
}
