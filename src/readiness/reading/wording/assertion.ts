import { compiled } from "./phrases.ts";

const CLAUSE_BREAK =
  /[,;:(|] ?| - | (?:but|and(?! an? )|so|because|however|though|although|since|which|yet|as) /;
const DENIED =
  /\b(?:no|not|non|never|nothing|none|without|zero|neither|nor|free of|hardly|rather than)\b(?! (?:sure|only|just|why|idea|know))(?: \S+){0,4} $|(?<![\d.])0 (?:\S+ ){0,2}$|\bnon[ -]$/;
const DISBELIEVED =
  /\bnot (?:think|believe|sure|convinced|certain|say|feel)\b(?: that| if| whether)?(?: \S+){0,6} $/;
const DENIED_LIST = /\b(?:no|not \w+ any|without) (?:[\w -]{1,30}, ){0,4}(?:(?:or|and) )?(?:\w+ )?$/;
const SUPPOSED =
  /\b(?:if|unless|in case|whether|when|whenever|should there|ensures?|verify|verifies|checks? for|checked for|tests? (?:for|that)|looked for)\b/;
const REPAIRED =
  /\b(?:fix(?:es|ed|ing)|(?:the|a|this|good|nice|great|clean) fix (?:for|of|to)|(?:will|should|to|would|does|did) (?:fix|solve|resolve|prevent|avoid)|(?:re)?solv(?:es|ed|ing)|address(?:es|ed|ing)|prevent(?:s|ed|ing)|avoid(?:s|ed|ing)|impossible to|eliminat(?:es|ed|ing)|correct(?:s|ed)|patche[sd]|closes|handles|catch(?:ing)?|guards against|protects|used to|previously|formerly|(?:was|were)(?= $)|removed|gets? rid of|(?:on|in) (?:master|main),? (?:it|this))\b/;
const OLD_CODE =
  /^\W*(?:before (?:this|the) (?:pr|change|patch|fix|commit)|without (?:this|the) (?:pr|change|patch|fix|commit)|on (?:master|main)|previously|the (?:old|previous) (?:code|version|behaviou?r))\b(?!.*\b(?:but|now|with this|after)\b)/;
const ZERO_AFTER =
  /^(?: \w+){0,3} ?[:=(|-]+ ?(?:\w+: )?[÷ ]*(?:0(?![\d.]\d)|none|n\/a|nothing|no(?:$|\.| (?:\w+ ){0,3}(?:found|identified|detected)))(?![\w-])/;
const SETTLED_AFTER =
  /^ (?:resolved|fixed)\b|^(?:(?! (?:but|not|still|until|once|before|unless|after|when|if|needs?|sure|ensure) )[^;]){0,90}? (?:(?:is|are|was|were|been|got|now|looks?|seems?) (?:now |all |already |since |fully |properly )?(?:fixed|resolved|addressed|gone|solved|corrected|handled)|went away|now pass(?:es)?)\b/;

/** Whether a match is meant: not denied, and not counted as zero. */
export function affirms(pattern: RegExp, sentence: string): boolean {
  return someMatch(pattern, sentence, isAffirmed);
}

/** For approvals, where "I don't think that it is ready" reaches further than a plain "not". */
export function believes(pattern: RegExp, sentence: string): boolean {
  return someMatch(
    pattern,
    sentence,
    (before, after) => isAffirmed(before, after) && !DISBELIEVED.test(before),
  );
}

/** Whether a match is meant, and is true now: neither supposed nor told as already repaired. */
export function asserts(pattern: RegExp, sentence: string): boolean {
  return someMatch(pattern, sentence, (before, after) => {
    const clause = lastClause(before);
    if (!isAffirmed(before, after) || SUPPOSED.test(clause) || OLD_CODE.test(before)) return false;
    if (/\bstill\b|\bnot\b(?!.* to (?:avoid|prevent))/.test(clause)) return true;
    return !REPAIRED.test(clause) && !SETTLED_AFTER.test(after);
  });
}

function isAffirmed(before: string, after: string): boolean {
  const isInDeniedList =
    DENIED_LIST.test(before) && /,.*\bor\b/.test(`${before.slice(-40)} ${after.slice(0, 50)}`);
  return !DENIED.test(lastClause(before)) && !isInDeniedList && !ZERO_AFTER.test(after);
}

function lastClause(before: string): string {
  return before.split(CLAUSE_BREAK).at(-1) ?? "";
}

const CONTEXT = 140;

function someMatch(
  pattern: RegExp,
  text: string,
  holds: (before: string, after: string) => boolean,
): boolean {
  compiled(pattern).lastIndex = 0;
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const end = match.index + match[0].length;
    const before = text.slice(Math.max(0, match.index - CONTEXT), match.index);
    if (holds(before, text.slice(end, end + CONTEXT))) return true;
  }
  return false;
}
