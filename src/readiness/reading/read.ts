import { clip } from "../../text/words.ts";
import type { BotFormat } from "./bots/format.ts";
import { applyFormat, formatOf, type Ruling } from "./bots/known.ts";
import { MAX_LENGTH, outline } from "./markdown/outline.ts";
import { problemsIn } from "./problems.ts";
import type { Reading, Speaker } from "./reading.ts";
import { type Remark, remarksIn } from "./remarks.ts";
import { type Scoped, withScopes } from "./sections.ts";
import { type Weighing, weighBot, weighPerson } from "./weigh.ts";
import { isForeign } from "./wording/languages.ts";
import { NOTICE, RESULT } from "./wording/notices.ts";
import { has, normalise } from "./wording/phrases.ts";

const MAX_WORDS = 200;
const TOO_LONG = "The comment is too long or too deeply nested to read in full.";

type Judgement = Ruling & { remarks: Remark[] };

/** Judges what a comment says about merging, from its text alone. */
export function readComment(body: string, speaker: Speaker): Reading {
  const source = body.slice(0, MAX_LENGTH);
  const { passages: lines, isCut } = outline(body);
  const passages = withScopes(lines);
  const format = formatOf(source, speaker);
  const judgement =
    format || speaker.track === "ci" ? judgeBot(format, source, passages) : judgePerson(passages);
  const reading = toReading(judgement, passages);
  if (!isCut || reading.verdict !== "clear") return reading;
  return { ...reading, verdict: "unsure", words: TOO_LONG, isNotice: false, isRelease: false };
}

function judgePerson(passages: Scoped[]): Judgement {
  const remarks = passages.flatMap(remarksIn);
  const { verdict, grounds } = doubtingForeign(weighPerson(remarks), passages);
  const isCommand = passages.length > 0 && passages.every(({ text }) => /^\/[a-z]/.test(text));
  const isNotice = verdict === "clear" && isCommand && !remarks.some(({ act }) => act === "approval");
  return { outcome: isNotice ? "notice" : verdict, grounds, remarks };
}

function judgeBot(format: BotFormat | undefined, source: string, passages: Scoped[]): Judgement {
  const ruling = format && applyFormat(format, source, passages);
  if (ruling) return { ...ruling, remarks: [] };
  const remarks = passages.flatMap(remarksIn);
  if (isNotice(passages, remarks)) return { outcome: "notice", grounds: [], remarks };
  const { verdict, grounds } = doubtingForeign(weighBot(remarks), passages);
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

/** What cannot be read may be an objection. */
function doubtingForeign(weighing: Weighing, passages: Scoped[]): Weighing {
  if (weighing.verdict !== "clear") return weighing;
  const passage = passages.find(
    ({ kind, text }) => kind !== "log" && kind !== "suggestion" && kind !== "row" && isForeign(text),
  );
  return passage
    ? { verdict: "unsure", grounds: [{ act: "doubt", words: passage.text, passage }] }
    : weighing;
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
