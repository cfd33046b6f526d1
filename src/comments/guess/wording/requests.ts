// How a writer asks for a change.
import { anyOf } from "../../phrases.ts";

const CHORE =
  "rebas(?:e|ing)|squash(?:ing)?|fix(?:ing)?|address(?:ing)?|resolv(?:e|ing)|sign(?:ing)?|revert(?:ing)?|amend|correct";
const EDIT = [
  CHORE,
  "add(?:ing)?|remov(?:e|ing)|updat(?:e|ing)|chang(?:e|ing)|renam(?:e|ing)|mov(?:e|ing)|us(?:e|ing)|replac(?:e|ing)|delet(?:e|ing)|drop(?:ping)?|split(?:ting)?",
  "make|create|put|wrap|extract|inline|handle|include|document|write|rewrite|reword|rework|refactor|restore|undo|bump|regenerate|reformat|format|validate|escape|sanitize|guard",
  "avoid|switch|convert|pin|adjust|simplify|clean ?up|get rid|implement|mention|provide|cover|sort|indent|mark|ensure|apply|disable|initiali[sz]e|target|retarget",
].join("|");

/** Asking for these asks for no change to the code. */
const ERRAND =
  "like|(?:take|have) (?:a|another) (?:\\w+ )?look|(?:re-?)?review|look(?! into)|merge(?! into| (?:in |with |from |the latest )?(?:master|main|develop|upstream))|approve|let|ping|see|note|feel|tell|explain|clarify|elaborate|confirm|share|help|re-?run|re-?trigger|restart|retry|ignore|disregard|advise|reach|find|be|bear|excuse|give|point|assign|try again|check(?= (?:this|it|again|out))|do(?=[.!]|$)|open|file|keep (?:me|us|up|them)|wait|contact|visit|refer|comment|reply|react|consider|thank\\w*|and|if";

const ADVERBS =
  "(?:(?:please|also|just|maybe|perhaps|possibly|then|now|first|instead|quickly|still|probably|really|definitely) )*";
const ASKING =
  "(?:(?:could|can|would|will) (?:you|u)|please,?|(?:would you |do you )?mind|any chance you could|you (?:will )?(?:need|have|want) to)";

export const REQUEST = anyOf(
  `${ASKING} ${ADVERBS}(?!(?:${ERRAND}|please|also|just|maybe|mind|\\w+ing|you|the|a|i|to)\\b)[a-z]{2,}(?<!(?:in|never|not|my) mind \\w+)`,
  `(?:mind|(?:can|could|should) (?:not )?we|let us|we (?:should|need to|have to)|i would(?: rather| like you to| prefer to)?|you (?:should|must)|suggest(?:ing)?(?: to)?|recommend|better to) ${ADVERBS}(?:not )?(?:${EDIT})`,
  `(?:^|(?<=[,;:] | - |but ))(?:@[\\w-]+,? )?${ADVERBS}(?:${EDIT.replace(/\(\?:e\|ing\)/g, "e").replace(/\(\?:p?t?ing\)\?/g, "")}) (?:th(?:e|is|ese|at|ose|em)|an?|it|your|all|some|sure|tests?|docs|documentation|changelog|on(?:to)?|to|§)`,
  "(?=should|must|ought|need|ha[sv])(?<!\\b(?:if|whether) (?:\\w+ ){1,4})(?:should|must|ought to|needs? to|has to|have to) (?:\\w+ly |also |still |not |never )*(?:be (?!(?:fine|ok|good|ready|able|enough|safe|easy|possible|all|green|fixed (?:now|by|in)|working|merged|done|back|there|no|it|noted|part of the|released|backported|a no-?op|quick|simple|fairly|pretty|relatively|roughly|sufficient|compatible|identical|clear|obvious|faster|straightforward|trivial|harmless|equivalent|unaffected)\\b)|have (?:an? |tests)|(?:use|return|go|check|come|live|take|call|throw|match|stay|read|say|do(?! (?:this|it|that)\\W*$)|add|update|remove|handle|include|change|keep|move|mention|describe|explain|document|reference|point|fail|raise)\\b)[\\w§]*(?<!\\bi (?:still )?(?:should|must|need to|have to) .{1,20})",
  "(?<!\\bi )(?:needs?|requires|^needs) (?:an? |the |some |more |unit |new |\\w+ )?(?:tests?|docs|documentation|changelog|rfc|same|entry|comment|update|updating|rebase|fix|migration|check|guard|lock|squash\\w*|§)",
  "(?:would|want to|like to) (?:like to )?see (?:an? |some )?(?:\\w+ )?(?:tests?|benchmarks?|docs)|i would like (?:\\w+ ){1,3}(?:removed|changed|fixed|added|reverted)|(?:no|without) tests? (?:for|cover\\w*)",
  "i do not think (?:that )?[^,.]{1,80}(?:right|correct|good|safe|works?|belongs?|should|want|acceptable|enough|we need)|(?:we|you) (?:probably )?want to (?:keep|leave|avoid)|(?:strong )?aversion to|does not belong|not the right (?:approach|place|fix|way)",
  "should not (?:(?:this|that|it|these|we|§|the \\w+) )?(?:also )?(?!be (?:a problem|an issue|too|hard|long)|matter|take|affect|have|hurt|cause|change any)[a-z]{2,}|should (?:this|that|it|these|§) (?:not )?be",
  `(?:^|(?<=[,;:] ))(?:do not|never) (?:${EDIT}|call|commit|hard-?code|log|expose|swallow|do (?:this|that))`,
  `(?:would|will) be (?:\\w+ )?(?:good|great|nice|better|best|safer) (?:to|if (?:you|we)(?: could| can)?) (?:also )?(?:${EDIT}|have an? test)|(?:worth|how about|what about) (?:adding|a test)|(?:you|we) (?:will |also |still )*(?:need|have) to (?:${EDIT}|run|tell)|(?:^|, )try (?:to )?(?:this|using|running|adding|rebas\\w+)`,
  "(?:can|could) (?:we|i) (?:please )?(?:get|have) (?:an?|some|tests)|(?:can|could) (?:this|that|it|these|§) (?:please |also )?be (?:\\w+ed|made|split|put)|(?:would like|want|need) to see (?:this|these|it|that) (?:\\w+ed|split|made)|(?:rebase|squash|tests?|changelog|docs|sign-?off|fix|update) (?:is |are )?(?:still )?(?:needed|required)|^(?:tests|docs|changelog)\\?$|(?:tests?|docs|changelog|rebase),? please",
);
