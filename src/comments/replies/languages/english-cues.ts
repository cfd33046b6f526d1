import { phrases, upTo } from "../../phrases.ts";

// These meet one clause of `Sentence.text`, so "doesn't" is "does not", and ^ and $ are the clause's ends.
// They are loose on purpose: what takes a cue back is in english-doubts.ts.

const ADVERBS = "(?:(?:now|all|already|indeed|just|also|since|long|been|be|\\w+ly) ){0,4}";
const IS = `(?:is|are|was|were|has|have|got|(?:seems?|seemed|appears?|looks?)(?: to(?: have)?)?) ${ADVERBS}`;
const FAULT =
  "(?:issue|problem|error|bug|crash|crashe|warning|leak|failure|ice|segfault|panic|regression|exception|concern)s?";
const IT =
  "(?:it|this(?: one| \\w+ (?:issue|problem|bug))?|that|these|they|both|everything|all|things|issues?|problems?|bug)";
const ADVICE = "(?:fix|patch|suggestion|solution|workaround|tip|advice|change|pr|approach|hint|snippet)s?";
const WORKS = "(?:works?|worked|working)";
const WELL =
  "(?: (?:just|very|fine|great|good|well|perfect|\\w+ly|ok|again|like a charm|as (?:expected|intended|advertised|it should)|for (?:me|us)|here|too|thanks|thank you)){0,4}";
const RUNS = `(?:${WORKS}|builds|built|compiles|compiled|runs|starts|loads|installs|connects|pass(?:es|ing)?|succeeds|(?:is|are|looks?|seems?|all) (?:all )?(?:fine|good|ok|okay|green|correct|clear|normal|stable))`;
const CHANGE = `(?:(?:on|in|with|using|as of|since|against|after) (?:the |a |my )?(?:(?:most )?recent|today'?s|head|trunk|newer|latest|newest|new(?! test| example| repro)|current|nightly|master|main|(?:your|that|this|the) ${ADVICE})|(?:after|since) ${upTo(2)}(?:\\w{3,20}ing|upgrade|update|reboot|restart|rebuild|reinstall)\\w*)`;
const MATTERS = `(?:reproduc\\w+|repro|replicate|recreate|an? (?:\\w+ )?${FAULT}|relevant|valid|true|the case|needed|necessary|required|applicable|appl(?:y|ies)|matters?|interested|need (?:this|it|help))`;
const MISBEHAVES = `(?:happen\\w*|trigger\\w*|occur\\w*|crash\\w*|fail\\w*|hangs?|freezes?|ices?|segfaults?|panics?|leaks?|(?:see|get|hav|experienc|observ|had|hit|giv|produc|caus|throw|emit)\\w* (?:${upTo(2)}${FAULT}|(?:this|it)(?! now| \\w+ing| to )))`;
const OVER = "(?:fixed|solved|resolved|sorted|addressed|gone(?! from))";
const REFERENCE = "(?:\\S{0,80}#\\d+|[0-9a-f]{7,40}|_shown_)";
const TICKET = "(?:issue|ticket|report|one|bug|thread|question|request|topic|proposal)";
/** What may follow "close" when it is the issue that closes, and not a window or a file. */
const THE_ISSUE = `(?: (?:(?:this|that|the|my) )?${TICKET}| this| that| it| mine)?(?: out| off| down)?(?=$| (?:now|then|as|since|for|in (?:favou?r|light|lieu|preference|the meantime|that|this)|\\w+ly|anyway|instead|again|given|based|to (?:avoid|keep|reduce)|per|myself|here|too|thanks|thank you|(?:with|by|via) (?:${REFERENCE}|the|this)|due to|if|unless))`;

/** "No longer does" and "does not any more". */
function ceased(doing: string): string {
  const until = `(?:anymore|any longer|(?<!right )now|again|since(?: the \\w+)?|after all|${CHANGE})`;
  const between = "(?:be |been |able to |seems? to |think (?:this|it|that) (?:is )?){0,4}";
  return `no longer ${between}${doing}|(?:(?:can|could|do|does|is|am|has|have) )?(?:not|unable to) ${between}${doing} ${upTo(4)}${until}`;
}

/** Words that may open a clause and change nothing in it. They are taken off before a cue is sought. */
export const OPENER =
  /^(?:(?:but|however|yet|and|so|then|because|since|as|ok|okay|yes|yep|yup|yeah|ah|oh|great|perfect|awesome|cool|(?:thanks|thank you|thx|sorry)(?!.{0,20} (?:for|about|to) )|bro|man|well|finally|indeed|anyway|actually|therefore|hence|thus|apparently|confirm(?:ed|ing)?|i (?:can |just )?(?:confirm(?:ed)?|think|guess|believe|suppose|assume|verified|would say)|(?:it )?(?:looks|seems|appears|turn(?:s|ed) out(?! i ))(?: like|(?= (?:that|this|it|the|i) )))(?: that(?= (?:it|this|the|i) ))? )+/;

/** The author closes the issue, or says that it may be closed. */
export const closing = phrases(
  `(?:^|(?:i|we) (?:am |are |will be )?)(?:just |now )?(?:closing|withdrawing|retracting)${THE_ISSUE}(?!.{0,40} (?:is|was|seems) (?:wrong|premature|a mistake))`,
  `(?:^(?:will|going to|gonna)|(?:i|we) (?:will|shall|would|should|could|might as well|(?:am |are )?(?:going to|gonna))|let me|let'?s|(?:time|inclined|decided|free|ok|okay|safe|fine|happy|good|ready|forgot) to|please|(?:you|we|i) (?:can|may)) ${ADVERBS}(?:therefore |then )?close${THE_ISSUE}`,
  `^(?:just close (?:it|this)|(?:i |we )?(?:have |just )?closed? (?:this|that|the|my) ${TICKET}|i close (?:this|it (?:then|now|for now)))(?: for now| now| then)?$`,
  `(?:^|(?:it|this|that|${TICKET}) )(?:can|may|could|should) ${ADVERBS}closed(?! (?:after|only|by (?:click|press)))`,
  `^closed?(?: as (?!soon)\\w+| in favou?r| (?:by|via|with|in) ${REFERENCE})|^closed?$`,
  "(?:commit|pr|fix|#\\d+) close[sd] (?:this|the issue)|(?:i|we) (?:withdraw|retract)|clos(?:e?able)$",
  "ready to be closed",
  "(?:ok|okay|fine|happy|agree) (?:with )?(?:closing|(?:this|it) being closed)",
  `(?:no|not see (?:any |the |much )?) ?(?:need|reason|point|value) (?:to keep|(?:in )?keeping|to leave) ${upTo(2)}open`,
  `(?:consider(?:ing)?|mark(?:ing)?|call(?:ing)?) (?:(?:this|it|the|my) )?(?:${TICKET} )?(?:as )?(?:closed|resolved|solved|fixed|done)`,
  `(?:can|please|free to) delete (?:this|the|my) ${TICKET}|please delete$`,
  `^(?:moved|moving|superseded|subsumed) (?:this |it )?(?:to|by) ${REFERENCE}$`,
  `^(?:(?:this|it) (?:is|was) )?(?:a )?(?:duplicate|dupe?) (?:of )?${REFERENCE}$`,
  "(?:good enough|enough|sufficient) for (?:me|us|my|our)|(?:i|we) can live with",
  "i am (?:satisfied|happy) with (?:the|your|that) (?:answer|explanation|solution|workaround)",
);

/** A judgement on the issue as a whole: it is fixed, gone, a duplicate, a mistake or unwanted. */
export const verdict = phrases(
  `${IT} ${IS}(?:${OVER}|outdated|obsolete|moot|settled|implemented|taken care of|dealt with|(?:covered|handled|closed) by ${REFERENCE}|the same as ${REFERENCE}|a non-?issue)`,
  `(?:this|this one|issue|(?:all|everything) ${upTo(3)}(?:here|above|these|items)) ${IS}(?:done|completed?|finished|landed|merged|shipped|released|added|invalid|stale|irrelevant|unnecessary)(?=$| (?:now|in|by|with|via|as|a while|some time|long|already))`,
  `question ${IS}answered`,
  `^(?:${IT} )?(?:${IS})?${ADVERBS}(?:fixed|solved|resolved|sorted)(?=$| (?:it|this|now|by|in|with|via|after|as|at|since|already|\\w+ly|a (?:long|while)|some|long ago|\\w+ing|for|on|upstream|thanks|thank you|${REFERENCE}))`,
  "^(?:implemented|landed|obsolete|outdated)$",
  `^(?:implemented|addressed|done|landed|completed|merged|covered) (?:in|by|via|with|as) ${upTo(3)}${REFERENCE}`,
  `(?:superseded|subsumed|obsoleted) by|(?:continu\\w+|now tracked) (?:in|at|by) ${REFERENCE}$`,
  `(?:fixed|solved|resolved|sorted|(?:managed|able|seem(?:s|ed)?) to (?:fix|solve|resolve)|took care of) (?:it|this(?=$| for| by| in| with| ${FAULT})|things|everything|itself|(?:the|my|our) ${upTo(1)}(?:issue|problem|bug)s?)`,
  "(?:i|we) (?:have )?(?:fixed|solved|resolved)$",
  "(?:it|issue|problem|bug) (?:just |has |(?:seems?|appears?) to have )?(?:went away|gone(?: away)?|disappeared|vanished)$",
  "no bug here|we are (?:all )?(?:done|good) here|convinced me|i am convinced$",
  ceased(MATTERS),
  "no longer think (?:this|it) is (?:a good|worth)",
  "(?:do not think (?:this|it)(?: issue)? makes|(?:this|issue) does not make) (?:\\w+ )?sense anymore",
  "(?:no longer|do not) (?:care about|want) this(?: anymore)?$",
  `(?:^|(?:it|this|that) (?:is|was) |wrong \\w+ )${ADVERBS}not (?:really |actually )?(?:needed|necessary|relevant|worth (?:it|the \\w+|doing|fixing)|an? (?:\\w+ )?(?:bug|issue|problem))(?: after all| then| at all| (?:in|with|of) (?:this|your) \\w+)?$`,
  `(?:^|(?:this|it) (?:is|was|(?:seems|appears) to be) |like |indeed )${ADVERBS}(?:an? )?(?:accidental )?(?:duplicate|dupe?)(?: of ${upTo(1)}${REFERENCE}| issue| report| then|$)`,
  "already (?:been )?(?:reported|tracked|filed)(?: in| at| as|$)",
  `(?:it|this|that|${FAULT}|fault|mistake) (?:was|is|to be) ${ADVERBS}(?:my (?:own )?(?:mistake|fault|bad|error)|(?:on|at|from) (?:my|our) (?:own )?(?:end|side)|(?:in|with) (?:my|our) (?:own|code|config\\w*|setup|env\\w*)|(?:caused by|due to|related to) (?:(?:some|one) of )?(?:my|our))`,
  `(?:was|to be) ${upTo(3)}(?:typo|mistake|misconfiguration|misunderstanding|${FAULT}) (?:(?:in|on|with) (?:my|our)|of mine)`,
  "(?:mistake|error|misunderstanding|oversight) on my (?:part|end|side)|^(?:a )?(?:typo|mistake) in my",
  "(?:user|operator|pilot) error|pebkac|pebcak|false alarm",
  "(?:sorry|apolog\\w+) (?:for|about) (?:the |any )?(?:noise|spam|false|bogus|invalid|dup\\w*|wasting)",
  "never ?mind(?! (?:the|my|that \\w))|nvm",
  `(?:please )?(?:(?:ignore|disregard) (?:this|me|my(?= ${TICKET}))(?: ${TICKET}|$)|^(?:please )?(?:disregard|ignore)$)`,
  "wrong (?:repo|repository|project|tracker)$|^invalid(?: issue| report)?$",
  `(?:opened|created|filed|posted|submitted) ${upTo(2)}(?:by (?:a )?mistake|by accident|in error|accidentally)`,
  "accidentally (?:opened|created|filed) this",
  `(?:reported|filed|opened|raised|moved) ${upTo(5)}(?:there|upstream|this) instead`,
  "decided (?:against (?:it|this)|not to (?:do|pursue) (?:it|this))",
  "answer(?:s|ed) (?:all )?(?:of )?(?:my|the|our) questions?",
  "(?:that|this) (?:answers|clears|cleared|settles) (?:it|things)",
  "(?:that is|that was) all i (?:needed|wanted)|i (?:got|have) my answer",
  "no (?:further|more|other) (?:questions|help|action)|i have (?:what|all|everything) i need(?:ed)?",
  "nothing (?:left|to (?:do|fix|be done)) (?:here|on (?:this|your) (?:side|end))",
  "(?:nothing|do not think there is anything) (?:more|else|further|left) (?:is )?(?:needed|to do)",
);

/** Something works or a symptom is gone, which may yet be one thing out of several. */
export const success = phrases(
  `${FAULT} (?:${IS}${OVER}|(?:has )?(?:went away|disappeared|vanished))`,
  `(?:fixed|solved|resolved) (?:the|my|our) ${upTo(1)}${FAULT}`,
  ceased(MISBEHAVES),
  // An error that no longer appears is good news; a button that no longer appears is not.
  `(?:this|${FAULT}(?: message)?) (?:is |are |does |do )?(?:no longer|not(?=.{0,30}(?:anymore|latest|master|nightly))) (?:appears?|exists?|shows? up|present|there)`,
  `^(?:(?:${IT}|which|(?:the|your|that|this) ${upTo(2)}${ADVICE}) )?(?:${IS}|does |did |can (?=work now))?${ADVERBS}${WORKS}${WELL}(?: then)?$`,
  `(?:everything|all) (?:${IS})?(?:fine|good|well|ok|okay|${WORKS})${WELL}$|made it work$`,
  `start(?:ed|s) working${WELL}$|^that is it$|back to normal${WELL}`,
  "(?:is|are) now (?:fine|ok|possible|supported|fixed|solved|resolved|implemented|\\w+ing (?:fine|\\w+ly)|compiling|building|passing)",
  `^(?:using|adding|setting|upgrading|updating|reinstalling|clearing|switching|changing|removing) ${upTo(6)}(?:worked|did it|instead works)${WELL}$`,
  `${RUNS}${WELL} (?:today|these days|now(?! that| for (?!me|us)| as (?!expected|intended|well))|${CHANGE})`,
  `now (?!no)${upTo(3)}${RUNS}${WELL}(?=$| (?:on|with|after|without|i am sorry))`,
  `${CHANGE} ${upTo(4)}(?:${WORKS}${WELL}|can not reproduce(?: it| this)?)$`,
  `(?:got|get) the (?:expected|correct|right) \\w+ now|${WORKS} like a charm`,
  "(?:got|have|(?:managed|able) to (?:get|make)) (?:it|this|everything|things) (?:working|running|work|to (?:work|compile|build|run))",
  `(?:has|have) ${ADVERBS}(?:fixed|solved|resolved)(?=$| (?:now|in|by|since|already))`,
  `(?:fixes|solves|resolves|(?:does|did) (?:indeed )?(?:fix|solve|resolve)|takes care of|covers(?= my use)) (?:it|this(?=$| for| ${FAULT})|things|everything|(?:the|my|our) (?:${FAULT}|use ?case))`,
  "(?:did|does|do|done) the (?:trick|job)|(?:that|this) (?:did|was) it$",
  "that was (?:\\w+ly |indeed )?the (?:problem|issue|cause|culprit|missing piece)",
  "(?:figured|worked|sorted) (?:it|this) out|found (?:the|a|my) (?:solution|answer|mistake)",
  `no more ${FAULT}|no ${FAULT} (?:now|anymore|since|this time|${CHANGE})`,
  "(?:exactly|just|precisely|that is|this is) what i (?:needed|need|wanted|(?<=exactly what i )want|was looking for|was after)",
  "^(?:(?:i am|we are|it is) )?(?:all (?:is )?(?:good|set|sorted|clear)|good to go)(?: now| here)?$",
  `(?:thanks|thank you|thx) ${upTo(3)}for (?:(?:the|your) (?:\\w+ )?(?:fix|turnaround)|(?:\\w+ly )?(?:fixing|solving|resolving|implementing|merging|addressing)(?! the (?!issue|bug|problem)))`,
);

/** Ends the matter when it is all that is said. */
export const dismissal = phrases(
  "(?:that )?makes sense(?: now)?|never ?mind|nvm|my (?:own )?(?:bad|mistake|fault)|silly me",
);
