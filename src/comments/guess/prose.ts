import { isHold, parseCommand } from "../../engine/commands.ts";
import { isTitle, type Scoped } from "../markdown/sections.ts";
import type { Ground, Judgement, Speaker } from "../reading.ts";
import { normalise, says } from "./wording/clause.ts";
import { CONSEQUENCE, DEFECT, FAILURE, LOGGED_ERROR } from "./wording/faults.ts";
import { REQUEST } from "./wording/requests.ts";
import * as stance from "./wording/stances.ts";

/** What a clause does. It is `unknown` if no wording explains it. */
type Cue =
  | "hold"
  | "demand"
  | "request"
  | "fault"
  | "approval"
  | "waiver"
  | "optional"
  | "excuse"
  | "support"
  | "harmless"
  | "unknown";

type Clause = Ground & { cue: Cue; followsBut: boolean };
type Track = Speaker["track"];

const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e)\.|^\d\.) /;
/** Longer sentences are read in pieces, which bounds the work of every pattern. */
const PIECE = /.{1,600}(?: |$)|.{1,600}/g;
const BUT = /\b(?:but|however)\b,? /;
const CROSS = /(?:^|[|:] |\b[1-9]\d* ?)(?:❌|:x:)(?!: 0)/u;
const EMPTY_SECTION = /^\W*(?:none|n\/a|nothing|no (?:\w+ )?(?:issues|blockers|found))\b|✅/iu;
/** Aimed at the change or at its author. */
const POINTED = /\b(?:you|please|but|however|still|otherwise|this (?:pr|change|patch))\b|^(?:this|just) /i;
const WORRY = /\b(?:worr(?:y|ied)|concerned|not sure|not convinced)\b/i;
/** Workflows report a step's outcome in backticks. */
const STATUS_IN_CODE = /`fail(?:ure|ed)`$/i;
const NOT_YET = /\b(?:once|when|will)\b/i;
/** Beyond this many characters a comment is a discussion, in which one hard word proves little. */
const DISCUSSION = 450;

/** A guess at a comment that has no known format. */
export function judgeProse(passages: Scoped[], track: Track): Judgement {
  const clauses = passages.flatMap((passage, index) => clausesIn(passage, passages[index - 1], track));
  const those = (...cues: Cue[]) => clauses.filter(({ cue }) => cues.includes(cue));
  const has = (...cues: Cue[]) => those(...cues).length > 0;
  // Bots advise at length, so only what they fault or demand counts.
  const points = track === "ci" ? those("fault") : those("request", "fault");
  if (has("hold", "demand"))
    return { outcome: "blocking", grounds: [...those("hold", "demand"), ...points], isHold: has("hold") };

  const isLenient = has("approval", "excuse");
  const unexcused = points.filter(({ cue, followsBut }) => cue === "request" || followsBut || !isLenient);
  const length = passages.reduce((sum, { kind, text }) => sum + (kind === "prose" ? text.length : 0), 0);
  const isAside =
    (length > DISCUSSION && unexcused.length === 1) ||
    has("approval", "support") ||
    clauses[0]?.cue === "optional";
  const isInPassing = track === "human" && isAside && !unexcused.some(({ words }) => POINTED.test(words));
  if (unexcused.length > 0)
    return { outcome: has("waiver") || isInPassing ? "unsure" : "blocking", grounds: unexcused };
  const doubts = those("unknown").filter(
    ({ followsBut, words }) => followsBut || WORRY.test(words) || !(isLenient || has("waiver")),
  );
  if (track === "human" && doubts.length > 0) return { outcome: "unsure", grounds: doubts };
  const isRelease = those("approval").some(({ words }) => !NOT_YET.test(words));
  return { outcome: "clear", grounds: those("approval", "waiver", "optional", "excuse"), isRelease };
}

function clausesIn(passage: Scoped, previous: Scoped | undefined, track: Track): Clause[] {
  const { kind, text, scope, fold } = passage;
  const whole = (cue: Cue, words = text) => [{ cue, words, passage, followsBut: false }];
  if (fold > 0 && scope !== "blocking") return [];
  if (kind === "suggestion" || kind === "log") {
    const isNit = stance.OPTIONAL.test(normalise(previous?.text.slice(0, 600) ?? ""));
    if (track === "ci" || scope !== "open" || isNit) return [];
    if (kind === "suggestion") return whole("request", "Apply the suggested change.");
    const error = text.split("\n").find((line) => LOGGED_ERROR.test(line.slice(0, 300)));
    return error ? whole("fault", error.trim()) : [];
  }
  const command = parseCommand(text);
  if (command) {
    // Of what follows a command, only a wish to wait counts.
    if (isHold(command.name) || clausesOf(command.argument, passage, track).some(({ cue }) => cue === "hold"))
      return whole("hold");
    return whole(command.name === "unhold" ? "approval" : "harmless");
  }
  if (scope === "blocking") {
    const isName = isTitle(passage) && !/^\W*\d/.test(text);
    return isName || EMPTY_SECTION.test(text) ? [] : whole("demand");
  }
  const clauses = clausesOf(text, passage, track);
  const isSpared = scope !== "open" || clauses.some(({ cue }) => cue === "optional");
  return isSpared ? clauses.filter(({ cue }) => !["request", "fault", "unknown"].includes(cue)) : clauses;
}

function clausesOf(text: string, passage: Scoped, track: Track): Clause[] {
  // Saying a thing twice adds nothing, and a flood of one sentence then costs no more than one.
  const sentences = new Set(text.split(SENTENCE_END).flatMap((sentence) => sentence.match(PIECE) ?? []));
  return [...sentences].flatMap((words) =>
    normalise(words.replace(STATUS_IN_CODE, " failed"))
      .split(BUT)
      .map((clause, at) => ({ cue: cueOf(clause, track), words, passage, followsBut: at > 0 })),
  );
}

/** The first wording that fits decides. */
function cueOf(clause: string, track: Track): Cue {
  if (says(stance.HOLD, clause) || stance.HOLD_IN_OTHER_LANGUAGES.test(clause)) return "hold";
  if (stance.WAIVER.test(clause)) return "waiver";
  if (stance.OPTIONAL.test(clause)) return "optional";
  if (says(stance.DEMAND, clause) || stance.DEMAND_IN_OTHER_LANGUAGES.test(clause)) return "demand";
  const isFailure = says(FAILURE, clause) || CROSS.test(clause);
  if (says(REQUEST, clause)) return isFailure ? "demand" : stance.HEDGE.test(clause) ? "unknown" : "request";
  if (says(stance.APPROVAL, clause) && !clause.endsWith("?"))
    return stance.PROVISO.test(clause) ? "demand" : "approval";
  if (says(stance.EXCUSE, clause)) return "excuse";
  if (says(stance.SUPPORT, clause)) return "support";
  if (says(stance.REPAIR, clause) && !/\b(?:still|caused by)\b/.test(clause)) return "harmless";
  if (isFailure) return "fault";
  if (says(DEFECT, clause) || (track === "ci" && says(CONSEQUENCE, clause)))
    return stance.HEDGE.test(clause) ? "unknown" : "fault";
  const isExplained = [stance.COURTESY, stance.HOLD, FAILURE, DEFECT].some((wording) => wording.test(clause));
  return isExplained || !/\p{L}/u.test(clause) ? "harmless" : "unknown";
}
