import { NO_MERGE, PAUSED, UNFINISHED, wordsOf } from "../domain/hold-labels.ts";
import { isBare, type KnownCommands, parseCommand } from "../engine/commands.ts";
import { spokenLines } from "../text/spoken-lines.ts";
import { outline } from "./markdown/outline.ts";
import { remembered } from "./remembered.ts";

/** A run of words that holds one of the markers, and beside it only words that go with a marker. */
function tagOf(markers: string[]): RegExp {
  const marker = `(?:${markers.join("|")})`;
  const company = "(?:please|pls|this|it|pr|yet|now|for|just|still|rfc|poc|draft|test|v?\\d+|wip|dnm)";
  return new RegExp(`^(?:${company} ){0,4}${marker}(?: (?:${company}|${marker})){0,6}$`);
}

const HOLD_TAG = tagOf([...NO_MERGE, ...UNFINISHED]);
const LEADING_TAG = tagOf([...PAUSED, "draft"]);
/** A slash or a hyphen inside a run of words parts nothing, so a path such as `src/wip/a.ts` is no tag. */
const BETWEEN_TAGS = /[[\](){}<>【】:;,!|*~—–\p{Extended_Pictographic}]|\.(?:\s|$)|\s[-/+]\s/u;
const SHOUTED = /\bDO(?:[ _-]NOT|N['’]?T)[ _-]MERGE\b/;
/** In capitals and between spaces, these name no change. */
const SHOUTED_TAG = /(?:^|\s)(?:WIP|DNM)(?:\s|$)/;

function partsOf(text: string): string[] {
  return text.normalize("NFKC").split(BETWEEN_TAGS).map(wordsOf).filter(Boolean);
}

/** The words must stand apart or in capitals: "do not merge adjacent cells" names a change. */
export function isHoldTitle(title: string): boolean {
  const parts = partsOf(title);
  const [first = ""] = parts;
  const bracketed = (title.match(/\[[^[\]]*\]/g) ?? []).map(wordsOf);
  return (
    SHOUTED.test(title.replaceAll("_", " ")) ||
    SHOUTED_TAG.test(title) ||
    bracketed.some((words) => / (?:wip|dnm)(?: |$)/.test(words)) ||
    [first, ...bracketed].some((words) => /^(?:wip|dnm)(?: |$)/.test(words) || LEADING_TAG.test(words)) ||
    parts.some((words) => HOLD_TAG.test(words))
  );
}

/** What plain code can tell of a person's comment. */
export type Markers = {
  /** The words of an explicit "do not merge". */
  hold: string | undefined;
  /** It takes back all that its writer said before. */
  isRelease: boolean;
  /** It says more than commands and markers do. */
  hasProse: boolean;
  /** All of its prose is the argument of a command: a question to Reeve, or the reason for a dismissal. */
  isToReeve: boolean;
};

const HOLD_SENTENCE = tagOf(["do not merge", "dont merge", "dnm", "nack"]);
/** Too loose for a command, as in a list or in bold, and so a marker. */
const LOOSE_HOLD = /^[\W_]{0,9}\/reeve[ \t]+(?:hold|stop)\b/i;
const LGTM = /^\/?lgtm[.!]?$/i;
const COURTESY = /^(?:thanks|thank you|\+1|👍|🎉|🚀)[.!]?$/iu;

export function markersIn(body: string, commands: KnownCommands): Markers {
  const kinds = kindsOf(body, commands);
  const hasProse = kinds.includes("prose") || kinds.includes("to-reeve");
  // Beside other words, "LGTM" may be about one part, or have a condition.
  const releases = (kind: LineKind) => kind === "unhold" || (kind === "lgtm" && !hasProse);
  return {
    hold: holdLinesIn(body)[0],
    isRelease: kinds.some(releases) && spokenLines(body).some((line) => releases(kindOf(line, commands))),
    hasProse,
    isToReeve: hasProse && !kinds.includes("prose"),
  };
}

type LineKind = "prose" | "to-reeve" | "lgtm" | "unhold" | "nothing";

/** A lesson goes on to the end of its paragraph. A later paragraph may be meant for the author. */
function kindsOf(body: string, commands: KnownCommands): LineKind[] {
  let isInLesson = false;
  return body.split(/\r\n?|\n/).map((written) => {
    const line = written.trim();
    const name = parseCommand(line)?.name;
    if (name || line === "") isInLesson = name === "remember" && commands.has(name);
    const kind = kindOf(line, commands);
    return isInLesson && kind === "prose" ? "to-reeve" : kind;
  });
}

/** An unknown command is prose, and so are words after a command that takes none: they may object, or set a condition. */
function kindOf(line: string, commands: KnownCommands): LineKind {
  const command = parseCommand(line);
  const syntax = command && commands.get(command.name);
  if (!command || !syntax)
    return LGTM.test(line) ? "lgtm" : line === "" || COURTESY.test(line) ? "nothing" : "prose";
  if (command.name === "unhold") return command.argument ? "prose" : "unhold";
  if (isBare(command, syntax)) return "nothing";
  return syntax.takesText ? "to-reeve" : "prose";
}

/** The first line that plainly says not to merge, if any. The gate asks several times in each pass, about the same comments. */
export const holdLinesIn = remembered(
  (body: string) =>
    /merge|dnm|nack|\/reeve/i.test(body) ? unquotedLines(body).filter(isHoldLine).slice(0, 1) : [],
  10_000,
);

/** A marker opens its line. Further on, the same words may be reported or be part of a condition. */
function isHoldLine(line: string): boolean {
  const [first = ""] = partsOf(line.slice(0, 200));
  return LOOSE_HOLD.test(line) || HOLD_SENTENCE.test(first) || line.replace(/^\W+/, "").search(SHOUTED) === 0;
}

function unquotedLines(body: string): string[] {
  // An unticked box in a template is nobody's word.
  return outline(body.replace(/^[ \t]{0,20}[-*] \[ \].*/gm, "")).passages.flatMap(({ kind, text }) =>
    kind === "log" || kind === "suggestion" ? [] : text,
  );
}

const CHANGE_VERBS =
  "add|allow|bump|change|clean|correct|document|drop|enable|fix|handle|implement|improve|make|move|" +
  "refactor|remove|rename|replace|simplify|speed|support|update|upgrade|use";
const PLAIN_TITLE = new RegExp(
  `^(?:(?:feat|fix|docs|chore|test|refactor|perf|build|ci|style)(?:\\([\\w/-]{1,30}\\))?: )?(?:${CHANGE_VERBS})(?:e?s|e?d)?(?: [\\w.#/-]*\\w){1,8}$`,
  "i",
);
const RESERVATION =
  /n[o']t\b|\b(?:no|never|un?til+|before|after|once|first|later|yet|only|but|if|when|unless|for|needs?|please)\b|merg|wait|hold|block|pend|draft|wip|todo|temp|experiment|unfinished|untested|incomplete/i;

/** One short English clause that names a change, with no room for an aside. Any other title is the model's to read. */
export function isPlainTitle(title: string): boolean {
  return title === "" || (PLAIN_TITLE.test(title) && !RESERVATION.test(title));
}
