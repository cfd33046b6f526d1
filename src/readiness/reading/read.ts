import { spokenLines } from "../../text/spoken-lines.ts";
import { clip } from "../../text/words.ts";
import { applyFormat, formatOf, type Ruling } from "./bots/known.ts";
import { ownStateIn } from "./bots/own-state.ts";
import { MAX_LENGTH, outline } from "./markdown/outline.ts";
import { problemsIn } from "./problems.ts";
import type { Reading, Speaker } from "./reading.ts";
import { type Remark, remarksIn } from "./remarks.ts";
import { type Scoped, withScopes } from "./sections.ts";
import { weighBot, weighPerson } from "./weigh.ts";
import { NOTICE, RESULT } from "./wording/notices.ts";
import { has, normalise } from "./wording/phrases.ts";

const MAX_WORDS = 200;
const TOO_LONG = "The comment is too long or too deeply nested to read in full.";
const ALARM = /^\W*(?:critical|blocking|blocker|must fix|do not merge)\b/i;
const MAY_ENCLOSE = /<(?:blockquote|pre|code|!--)|^(?: {4}|\t)/im;

type Judgement = Ruling & { remarks: Remark[] };

/** Guesses what a comment says about merging, from its wording or a known bot's format. */
export function readComment(body: string, speaker: Speaker): Reading {
  const reading = readAll(body, speaker);
  if (!reading.isRelease || speaker.track === "ci" || !MAY_ENCLOSE.test(body)) return reading;
  // An objection counts even in HTML's quotes and code, or indented. A person's release has to be their own word.
  return { ...reading, isRelease: readAll(spokenLines(body).join("\n"), speaker).isRelease };
}

function readAll(body: string, speaker: Speaker): Reading {
  const source = body.slice(0, MAX_LENGTH);
  const { passages: lines, isCut } = outline(body);
  const passages = withScopes(lines);
  const format = formatOf(source, speaker);
  const ruling = format && applyFormat(format, source, passages);
  const reading = toReading(judge(ruling, speaker, passages), passages);
  if (!isCut || reading.verdict !== "clear") return reading;
  return { ...reading, verdict: "unsure", words: TOO_LONG, isNotice: false, isRelease: false };
}

/** A format that is recognised decides, but prose may still settle its doubt or say not to merge. */
function judge(ruling: Ruling | undefined, { track }: Speaker, passages: Scoped[]): Judgement {
  const asProse = track === "ci" ? judgeBot : judgePerson;
  if (!ruling) return asProse(passages);
  const mayOverrule = ruling.outcome === "unsure" || (ruling.outcome === "clear" && hasAlarm(passages));
  const prose = mayOverrule ? asProse(passages.map(undescribed)) : undefined;
  return prose?.outcome === "blocking" ? prose : { ...ruling, remarks: [] };
}

/** An alarm is no part of the summary that it stands in. */
function undescribed(passage: Scoped): Scoped {
  return passage.scope === "description" && isAlarm(passage) ? { ...passage, scope: "open" } : passage;
}

export const hasAlarm = (passages: Scoped[]) => passages.some(isAlarm);

function isAlarm({ kind, text, fold }: Scoped): boolean {
  return fold === 0 && kind !== "log" && kind !== "row" && ALARM.test(text);
}

function judgePerson(passages: Scoped[]): Judgement {
  const remarks = passages.flatMap(remarksIn);
  const length = passages.reduce((sum, { kind, text }) => sum + (kind === "prose" ? text.length : 0), 0);
  const { verdict, grounds } = weighPerson(remarks, length);
  const isCommand = passages.length > 0 && passages.every(({ text }) => /^\/[a-z]/.test(text));
  const isNotice = verdict === "clear" && isCommand && !remarks.some(({ act }) => act === "approval");
  return { outcome: isNotice ? "notice" : verdict, grounds, remarks };
}

function judgeBot(passages: Scoped[]): Judgement {
  const remarks = passages.flatMap(remarksIn);
  if (ownStateIn(passages, undefined) || isNotice(passages, remarks))
    return { outcome: "notice", grounds: [], remarks };
  const { verdict, grounds } = weighBot(remarks);
  return { outcome: verdict, grounds, remarks };
}

const JUDGING = new Set<Remark["act"]>([
  "hold",
  "rejection",
  "condition",
  "graded",
  "grave",
  "failure",
  "defect",
  "approval",
]);

function judges({ act, words }: Remark): boolean {
  // A stale bot asks for its label to be removed, which is no change to the code.
  return act === "firm-request" ? !/\b(?:label|stale)\b/i.test(words) : JUDGING.has(act);
}

function isNotice(passages: Scoped[], remarks: Remark[]): boolean {
  if (remarks.some(judges)) return false;
  const opening = normalise(
    passages
      .slice(0, 4)
      .map(({ text }) => text.slice(0, 400))
      .join(" "),
  );
  return passages.length === 0 || (has(NOTICE, opening) && !has(RESULT, opening));
}

function toReading({ outcome, grounds, remarks }: Judgement, passages: Scoped[]): Reading {
  const words = outcome === "notice" ? "" : clip(grounds[0]?.words ?? "", MAX_WORDS);
  const problems = outcome === "blocking" ? problemsIn(passages, grounds, remarks) : [];
  if (outcome === "blocking" && problems.length === 0) problems.push({ text: "It reports a failure." });
  return {
    verdict: outcome === "notice" ? "clear" : outcome,
    words,
    problems,
    isNotice: outcome === "notice",
    isHold: grounds.some(({ act }) => act === "hold"),
    isRelease: outcome === "clear" && remarks.some(({ act }) => act === "approval"),
  };
}
