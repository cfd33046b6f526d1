import { phrases, upTo } from "../phrases.ts";

// These meet `Sentence.text`, so "doesn't" is "does not". In the cues, ^ and $ are the ends of a clause.
// V8 unrolls a group that repeats up to three times, which makes these ten times slower to compile: hence {0,4}.

const ADVERBS =
  "(?:(?:now|all|already|indeed|actually|finally|really|just|also|definitely|totally|completely|fully|apparently|basically|probably|successfully|been) ){0,4}";
const IS = `(?:is|are|was|were|has|have|got|(?:seems?|appears?|looks?)(?: to (?:be|have))?) ${ADVERBS}`;
const LEAD =
  "^(?:(?:ok|okay|yes|yep|yup|yeah|ah|oh|great|perfect|awesome|cool|thanks|thank you|thx|bro|man|confirmed|i can confirm(?: that)?|i think|i guess|i believe|looks like|seems like|sorry|well|finally|now|indeed) ){0,4}";
const IT = "(?:it|this|that|everything|all|things|(?:the |this |my |that )?(?:issue|problem|bug))";
const ADVICE = `(?:(?:the|your|that|this) ${upTo(2)}(?:fix|patch|suggestion|solution|workaround|tip|advice|change|pr|approach|hint|snippet))`;
const WORKS = `(?:works?|worked|(?:${IS})?working|(?:seems?|appears?) to (?:work|have worked))`;
const WELL =
  "(?: (?:just |really |very |perfectly )?(?:fine|great|well|perfect|perfectly|correctly|properly|flawlessly|beautifully|nicely|ok|again|like a charm|as (?:expected|intended|advertised)|for (?:me|us)|here|today|thanks|thank you)){0,4}";
const RUNS = `(?:${WORKS}|builds|compiles|compiling|runs|starts|loads|installs|connects|pass(?:es|ing)?|succeeds|(?:is|are|looks?|seems?|all) (?:all )?(?:fine|good|ok|okay|green|correct|clear))`;
const CHANGE = `(?:(?:on|in|with|using|as of|since|against) (?:the |a )?(?:(?:most )?recent|today'?s|head|trunk|newer|latest|newest|new (?:version|release|build)|current|nightly|master|main|${ADVICE})|after ${upTo(2)}(?:upgrad|updat|reboot|restart|rebuil|install|delet|pull|reinstall|appl|clear|open|enabl|disabl|fix|follow|switch|add|sett|chang|remov)\\w+)`;
const FAULT =
  "(?:issues?|problems?|errors?|bugs?|crash(?:es)?|warnings?|leaks?|failures?|ice|segfault|panic|regression)";
const MISBEHAVES =
  "(?:reproduc\\w+|repro|happen\\w*|trigger\\w*|replicate|occur\\w*|crash\\w*|fail\\w*|hangs?|freezes?|ices?|segfaults?|panics?|leaks?|an issue|a problem|relevant|valid|the case|needed|necessary|applicable|applies)";
const SUFFERS = `(?:see|seeing|get|getting|have|having|experienc\\w+|seen|had|hit|hitting) (?:${upTo(2)}${FAULT}|this|it)`;
const THIS_ISSUE =
  "(?: (?:(?:this|the|my) (?:issue|ticket|report|one|bug|thread)|issue|this|it))?(?: out)?(?=$| (?:now|then|as|since|for (?:now|lack|the)|in (?:the meantime|that case|light)|accordingly|anyway|instead|given|based|to (?:avoid|keep|reduce)|in favou?r|per|myself|here|thanks|with _shown_|due to))";

/** Ends the matter, whatever was said before it. */
export const closing = phrases(
  `(?:${LEAD}|(?:i|we) (?:am |are |will be )?(?:just )?|(?:now|therefore|hence|thus) )closing${THIS_ISSUE}`,
  `(?:${LEAD}(?:will|going to|gonna) |(?:i|we) (?:will |am going to |am gonna |shall )|let me |let'?s |time to |inclined to |decided to |i would |(?:we|i) (?:should|could|might as well) )(?:just |now |probably |therefore |then )?close${THIS_ISSUE}`,
  `(?:feel free to|please|(?:you|we|i) (?:can|may)(?: probably| safely)?|(?:ok|okay|safe|fine|happy|good) to) (?:just |now )?close${THIS_ISSUE}`,
  `${LEAD}(?:just close (?:it|this)|(?:just )?close (?:this|the) (?:issue|ticket)|i close (?:(?:this|the) (?:issue|ticket)|this|it (?:then|now)))(?: for now| now)?$`,
  `${LEAD}(?:${IT} )?(?:can|may|could|should) ${ADVERBS}be closed(?! (?:after|only|by (?:click|press)))`,
  "^(?:moved|moving this) to (?:#\\d+|_shown_)$|^closed?(?: as (?!soon)\\w+| in favou?r| (?:by|via) (?:#\\d+|_shown_))|^closed$|(?:this|issue) (?:is|was) closed by #\\d+|(?:i|we) withdraw|withdrawing (?:this|my|the)",
  `${LEAD}(?:i (?:have )?closed (?:this|the) (?:issue|ticket)|(?:${IT} )?(?:is |seems |looks )?(?:clos(?:e?able)|safe to close|ready to (?:close|be closed)))$`,
  `${LEAD}(?:(?:this|it) is |this was )?(?:a )?(?:duplicate|dupe?) of (?:#\\d+|_shown_)$`,
  `(?:ok|okay|fine|happy) with (?:closing|(?:this|it) being closed)|no (?:need|reason|point) (?:to keep|in keeping|to leave) ${upTo(2)}open`,
  "(?:consider|marking) (?:this|it) (?:as )?(?:closed|resolved|solved|fixed|done)",
  "(?:good enough|enough|sufficient) for (?:me|us|my|our)|(?:i|we) can live with|i am (?:satisfied|happy) with (?:the|your|that) (?:answer|explanation|solution|workaround)",
);

/** Ends the matter, unless something else is open. */
export const resolved = phrases(
  `${LEAD}(?:(?:${IT}|${ADVICE}|which) )?${ADVERBS}${WORKS}${WELL}(?: then)?$`,
  `${LEAD}(?:everything|all) (?:is|looks|seems) (?:fine|good|well|ok|okay)$|(?:everything|all) works${WELL}$|made it work$|${LEAD}that is it$|^all (?:fixed|sorted|solved|resolved)(?: now)?$|back to normal|${IT} (?:is|are) now (?:fine|ok|possible|supported)`,
  `^(?:using|adding|setting|upgrading|updating|reinstalling|clearing|switching|changing|removing) ${upTo(6)}(?:worked|did it|instead works)${WELL}$`,
  `${RUNS}${WELL} (?:today|these days|now(?! that| for (?!me|us)| as (?!expected|intended|well))|${CHANGE})|now (?!no)${upTo(2)}${RUNS}${WELL}(?=$| (?:on|with|after))`,
  `${CHANGE} ${upTo(4)}${WORKS}${WELL}$|work(?:s|ed) like a charm|(?:got|have|(?:managed|able) to get) (?:it|this|everything) (?:working|running|to (?:work|compile|build|run))`,
  `(?:has|have) ${ADVERBS}(?:fixed|solved|resolved)(?=$| (?:now|in|by|since|already))|(?:is|are) now (?:fixed|solved|resolved|implemented)`,
  `${IT} ${IS}(?:taken care of|dealt with|covered by|handled by|not (?:needed|necessary|relevant|an issue|a problem)(?: after all)?$)`,
  `${LEAD}(?:${IT} )?(?:can|does) work now|never ?mind(?! (?:the|my|that \\w))|nvm|(?:i|we) (?:have )?(?:fixed|solved|resolved)$`,
  `(?:${IT}|${FAULT}) ${IS}(?:fixed|solved|resolved|sorted|addressed|gone(?! from)|outdated|obsolete|moot|settled|implemented)`,
  `this (?:issue )?${IS}(?:done|completed?|landed|merged|shipped|released)(?=$| (?:now|in|by|a while|long))|question ${IS}answered`,
  `${LEAD}(?:${IT} )?(?:${IS})?${ADVERBS}(?:fixed|solved|resolved|sorted)(?=$| (?:it|this|now|by|in|with|via|after|as|since|already|recently|at some|a (?:long|while)|some time|long ago|for me|on|upstream|thanks|thank you))`,
  `i do not think (?:(?:this|it) is (?:an? )?(?:issue|problem|relevant|needed) anymore|there is anything (?:left|else|more) to do)`,
  "^(?:implemented|landed)$|(?:took|takes) care of (?:this|it)|we are (?:all )?done here|(?:continue|continued|continuing) in #\\d+",
  "^(?:implemented|addressed|done|landed) (?:in|by|via) (?:pr )?(?:#\\d+|[0-9a-f]{7,40})|(?:superseded|subsumed|obsoleted) by",
  `(?:fix(?:ed|es)|solve[ds]|resolve[ds]|sorted|covers(?= my use)|(?:managed|able|seem(?:s|ed)?) to (?:fix|solve|resolve)) (?:it|this(?=$| for| issue| problem| by)|things|everything|(?:the|my|our) (?:${FAULT}|use ?case))`,
  "(?:did|does|do) the (?:trick|job)|(?:that|this) (?:did|was) it$|that was the (?:problem|issue|cause|culprit)",
  "figured (?:it|this) out|(?:i|we) (?:have )?found (?:the|a|my) (?:solution|answer|mistake)|^(?:a )?(?:typo|mistake) in my",
  `${FAULT} (?:has |have )?(?:went away|gone away|disappeared|vanished)|no more ${FAULT}|no ${FAULT} (?:now|anymore|since|this time|${CHANGE})|no bug here`,
  `no longer (?:an? (?:\\w+ )?(?:bug|concern)|interested|matters|(?:gives|produces|causes|triggers|throws|emits) ${upTo(2)}${FAULT})`,
  // An error that no longer appears is good news; a button that no longer appears is not.
  `(?:this|${FAULT}(?: message)?) (?:is |are |does |do )?(?:no longer|not(?=.{0,30}(?:anymore|${CHANGE}))) (?:appears?|exists?|shows? up|present|there)`,
  `no longer (?:be |able to |seems to )?(?:${MISBEHAVES}|${SUFFERS}|need (?:this|it|help))`,
  `(?:(?:can|could|do|does|is|am|has|have) )?(?:not|unable to) (?:be |able to |seem to (?:be )?)?(?:${MISBEHAVES}|${SUFFERS}|need (?:this|it|help)) ${upTo(3)}(?:anymore|any longer|now|since(?: the \\w+)?|${CHANGE})`,
  "answer(?:s|ed) (?:all )?(?:my|the|our) questions?|(?:that|this) (?:answers|clears|cleared|settles) (?:it|things)",
  "(?:exactly|just|that is|this is) what i (?:needed|need|was looking for|was after)|(?:that is|that was) all i (?:needed|wanted)|i (?:got|have) my answer",
  "no (?:further|more|other) (?:questions|help|action)|(?:no longer|do not) (?:care about|want) this(?: anymore)?$|no longer think (?:this|it) is (?:a good|worth)|i have (?:what|all|everything) i need(?:ed)?|nothing to (?:do|fix) here|nothing (?:more|else|further|left) (?:is )?(?:needed|to do)",
  `${LEAD}(?:(?:i am|we are|it is) )?(?:all (?:is )?(?:good|set|sorted|clear)|good to go)(?: now| here)?$`,
  `(?:${LEAD}|(?:this|it) (?:is|was) |like )(?:just )?(?:a )?(?:duplicate|dupe?)(?: of (?:issue )?(?:\\S{0,80}#?\\d+|_shown_)| issue| then|$)|already (?:been )?(?:reported|tracked)(?: in| at| as|$)`,
  `(?:it|this|that|${FAULT}) (?:was|is) (?:(?:all|entirely|just|actually) )?(?:my (?:own )?(?:mistake|fault|bad|error)|on (?:my|our) (?:end|side))`,
  `was (?:just )?(?:an? )?(?:typo|mistake|misconfiguration|${FAULT}) (?:in|on|with) (?:my|our)|(?:mistake|error) on my part|caused by my own|(?:was|is) (?:an? |just )?(?:\\w+ )?(?:${FAULT}|fault) (?:of mine|on my \\w+)|turn(?:ed|s) out ${upTo(6)}on (?:my|our) (?:end|side)`,
  "user error|pebkac|false alarm|(?:sorry|apologies) (?:for|about) the noise|^(?:this is |it is )?not an? (?:\\w+ )?bug(?: after all)?$",
  "(?:please )?(?:(?:ignore|disregard) this(?: issue| report| ticket|$)|^(?:please )?disregard$)|^wrong (?:repo|repository|project|tracker)$|^invalid(?: issue| report)?$|opened (?:this )?(?:by mistake|by accident|in error)",
  "(?:thanks|thank you)(?: \\w+){0,2} for (?:the (?:\\w+ )?fix|(?:fixing|solving|resolving|implementing|merging)(?! the (?!issue|bug|problem)))",
);

const DISMISSAL = "(?:that )?makes sense(?: now)?|never ?mind|nvm|my (?:own )?(?:bad|mistake|fault)|silly me";

/** Ends the matter when it is all that is said. */
export const dismissal = phrases(DISMISSAL);

/** Ends the matter only beside thanks or an owned mistake: "my bad" may as well begin a correction. */
export const content = phrases(
  DISMISSAL,
  "makes (?:\\w+ )?sense(?: now)?|(?:that|this) explains (?:it|everything)|i (?:understand|get|see)(?: it| this)?(?: better)? now|clear(?:er)? (?:to me )?now|now i (?:understand|get it)",
  "(?:that|this|it|\\w+ing) (?:really )?helped(?: a lot)?|for (?:explaining|clarifying|the (?:\\w+ )?(?:explanations?|clarification))",
  `(?:_shown_|(?:nightly|latest)(?: \\w+){0,2}|option|one|way|method|command|flag|setting|instead) ${WORKS}${WELL}$|(?:works|worked) (?:great|perfectly|well|for me|beautifully)|${WORKS}${WELL} with (?:the new|your|that|this)|(?:was|am) able to ${upTo(4)}(?:successfully|now)|(?:compiled|built|installed|ran) (?:successfully|fine)`,
  `^(?:verified|confirmed|tested) ${CHANGE}|(?:pr|pull request|fix|patch) ${IS}(?:merged|landed|released)`,
  `(?:i can (?!see|confirm|repro|not)${upTo(3)}|(?:normally|correctly|properly|successfully) )now$|^now i can (?!see|repro|not)\\w+|(?:normally|correctly|properly) again`,
  `^(?:it )?works (?:on|in|with) v?\\d[\\d.]{0,10}$|already (?:supported|possible|exists)|i was wrong|was not aware`,
  `${FAULT} does not (?:occur|happen|appear)$|(?:new|latest) \\w+ ${RUNS}${WELL}$`,
  `(?:was|is) the (?:solution|fix|answer|trick|key|culprit)$|the (?:solution|fix|trick) was to|(?:what|piece|bit|part) i was missing|^success$`,
  "(?:everything|that|it) is clear|(?:behaviou?r|it|this) is (?:correct|right)(?: after all)?$|(?:i )?(?:misread|misunderstood|had forgotten|was confused)(?! you)",
  "sorry (?:to (?:bother|trouble|have bothered)|for (?:bothering|wasting|the (?:trouble|bother|false|spam)))",
  `(?:will )?(?:go|going|stick) with (?:that|this|${ADVICE})|will use (?:that|${ADVICE})|fair enough|fine (?:with|by) me|confirm (?:that )?it does not (?:crash|fail|hang)|i stand corrected`,
  "i (?:have )?found (?:it|the (?:option|setting|docs?))|i did not (?:know|reali[sz]e) (?:that|about)",
  "^(?:i see|got it|understood|i understand|good to know)$|(?:very|really|super) helpful|(?:that|this|it) helps|helped me|saved (?:me|my day)|learned something",
  `(?:working|works) as (?:designed|intended)|(?:is|was) (?:expected|intended|intentional|by design)|i (?:somehow |must have )?(?:missed|overlooked) (?:that|the) \\w+`,
  "^i got it$|i (?:somehow |must have |totally |completely )?(?:missed|overlooked|misread|misunderstood) (?:that|it|this|the doc\\w*)",
);

export const ownMistake = phrases(
  "found the (?:cause|problem|issue|culprit)[,:.]? (?:it was )?my",
  `i (?:was (?:using|running|looking at|missing)|had (?:an?|the) ${upTo(1)}(?:typo|wrong|stale|outdated)|(?:just )?forgot to|had forgotten|misread|misunderstood|overlooked|should have (?:read|checked))`,
  "(?:never ?mind|nvm)[,.!]? i (?:have )?found",
);

export const thanks = phrases("thanks?(?: you| u)?|thankyou|thx|thanx|tnx|ty|tysm");

export const courtesy = phrases(
  `for (?:(?:the|your) (?:\\w+ )?(?:help|work|explanations?|answers?|links?|pointers?|insights?|guidance|advice)|explaining|clarifying|answering|helping|pointing|sharing|taking the time)(?: (?:me|it|this|that|out|on|to|with|the|my|issue|question|docs|project|explain|answer|help|here)){0,8}`,
  "for (?:all )?(?:the |your |this |that )?(?:(?:very|super|quick|fast|prompt|swift|kind|great|detailed|helpful|clear) ){0,2}(?:help(?:ing(?: me)?(?: out)?)?|support|time|reply|response|answers?|assistance|patience|info|information|tips?|pointers?|work|efforts?|everything|update|letting me know)",
  "(?:i )?(?:really |much |greatly )?appreciated?(?: it| (?:the|your) (?:help|time))?|have a (?:good|great|nice|lovely) (?:day|one|weekend|evening)",
  "(?:good|great|nice) (?:job|work|stuff|news)|good to know|sounds good|got it|i see|understood|noted|you rock|you are (?:the best|awesome|a lifesaver)",
  "(?:(?:that|this) (?:is|was) )?(?:(?:very|really|super) )?(?:helpful|great|perfect|awesome|excellent|brilliant|amazing|wonderful|fantastic)|(?:that|this) helps|that is all",
  "(?:so |very |so very )much|a (?:lot|ton|bunch|million)|many|big|huge|again|anyways?|kindly|(?:best |kind )?regards|best|cheers|bye|sorry",
  "all right|alright|ok|okay|yes|yep|yeah|yup|ah+|oh+|oops|wow|cool|nice|sweet|well|and|then|hi|hey|hello",
  "(?:you )?(?:all|both|guys)|bro|dude|everyone|folks|team|mate|man|friend|sir|bot|reeve",
);
