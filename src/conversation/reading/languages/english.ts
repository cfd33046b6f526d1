import { phrases } from "../phrases.ts";

// These meet `Sentence.text`, so "doesn't" is "does not". In the cues, ^ and $ are the ends of a clause.

const upTo = (words: number) => `(?:[^ ,;]+ ){0,${words}}`;
const REST = "[^,;]{0,120}";
const ADVERBS =
  "(?:(?:now|all|already|indeed|actually|finally|really|just|also|definitely|totally|completely|fully|apparently|basically|probably|successfully|been) ){0,3}";
const IS = `(?:is|are|was|were|has|have|got|(?:seems?|appears?|looks?)(?: to (?:be|have))?) ${ADVERBS}`;
const LEAD =
  "^(?:(?:ok|okay|yes|yep|yup|yeah|ah|oh|great|perfect|awesome|cool|thanks|thank you|confirmed|i can confirm(?: that)?|i think|i guess|i believe|looks like|seems like|sorry|well) ){0,3}";
const IT = "(?:it|this|that|everything|all|things|(?:the |this |my |that )?(?:issue|problem|bug))";
const ADVICE = `(?:(?:the|your|that|this) ${upTo(2)}(?:fix|patch|suggestion|solution|workaround|tip|advice|change|pr|approach|hint|snippet))`;
const WORKS = `(?:works?|worked|(?:${IS})?working|(?:seems?|appears?) to (?:work|have worked))`;
const WELL =
  "(?: (?:just |really |very |perfectly )?(?:fine|great|well|perfect|perfectly|correctly|properly|flawlessly|beautifully|nicely|ok|again|like a charm|as (?:expected|intended|advertised)|for (?:me|us)|here|thanks|thank you)){0,3}";
const RUNS = `(?:${WORKS}|builds|compiles|compiling|runs|starts|loads|installs|connects|pass(?:es|ing)?|succeeds|(?:is|are|looks?|seems?|all) (?:all )?(?:fine|good|ok|okay|green|correct|clear))`;
const CHANGE = `(?:(?:on|in|with|using) (?:the )?(?:latest|newest|new (?:version|release|build)|current|nightly|master|main|${ADVICE})|after ${upTo(2)}(?:upgrad|updat|reinstall|appl|clear|follow|switch|add|sett|chang|remov)\\w+)`;
const FAULT = "(?:issues?|problems?|errors?|bugs?|crash(?:es)?|warnings?|leaks?|failures?)";
const MISBEHAVES =
  "(?:reproduc\\w+|repro|happen\\w*|occur\\w*|crash\\w*|fail\\w*|hangs?|freezes?|an issue|a problem|relevant|needed|necessary|applicable|applies)";
const SUFFERS = `(?:see|seeing|get|getting|have|having|experienc\\w+|hit|hitting) ${upTo(2)}${FAULT}`;
const THIS_ISSUE =
  "(?: (?:(?:this|the|my) (?:issue|ticket|report|one|bug|thread)|issue|this|it))?(?: out)?(?=$| (?:now|then|as|for now|in favou?r|myself|here|thanks|with _shown_|due to))";

/** Ends the matter, whatever was said before it. */
export const closing = phrases(
  `(?:${LEAD}|(?:i|we) (?:am |are )?|(?:now|therefore|hence) )closing${THIS_ISSUE}`,
  `(?:${LEAD}(?:will|going to|gonna) |(?:i|we) (?:will |am going to |am gonna |shall )|let me |let'?s )(?:just |now )?close${THIS_ISSUE}`,
  `(?:feel free to|please|(?:you|we|i) (?:can|may)|(?:ok|okay|safe|fine|happy|good) to) (?:just |now )?close${THIS_ISSUE}`,
  `${LEAD}(?:i )?close (?:(?:this|the) (?:issue|ticket)|this|it (?=then|now)\\w+)(?: for now| now)?$`,
  `${LEAD}(?:${IT} )?(?:can|may|could|should) ${ADVERBS}be closed`,
  "^closed (?:as|by|in favou?r|via)|(?:i|we) withdraw|withdrawing (?:this|my|the)",
  "(?:consider|marking) (?:this|it) (?:as )?(?:closed|resolved|solved|fixed|done)",
  "(?:good enough|enough|sufficient) for (?:me|us|my|our)|(?:i|we) can live with",
);

/** Ends the matter, unless something else is open. */
export const resolved = phrases(
  `${LEAD}(?:(?:${IT}|${ADVICE}|which) )?${ADVERBS}${WORKS}${WELL}$`,
  `^(?:using|adding|setting|upgrading|updating|reinstalling|clearing|switching|changing|removing) ${upTo(6)}(?:worked|did it)${WELL}$`,
  `${RUNS}${WELL} (?:now|${CHANGE})|now ${upTo(2)}${RUNS}${WELL}(?=$| (?:on|with|after))`,
  `${CHANGE} ${upTo(4)}${WORKS}${WELL}$|work(?:s|ed) like a charm|(?:got|have) ${IT} (?:working|to work|running)`,
  `(?:${IT}|${FAULT}) ${IS}(?:fixed|solved|resolved|sorted|addressed|gone|obsolete|moot|settled|implemented)`,
  `this (?:issue )?${IS}(?:done|completed?)(?=$| (?:now|in|by))|question ${IS}answered`,
  `${LEAD}(?:${IT} )?(?:${IS})?${ADVERBS}(?:fixed|solved|resolved|sorted)(?=$| (?:it|this|now|by|in|with|via|after|for me|on (?:master|main)|upstream|thanks|thank you))`,
  "^(?:implemented|addressed|done|landed) (?:in|by|via) (?:pr )?(?:#\\d+|[0-9a-f]{7,40})|superseded by",
  `(?:fix(?:ed|es)|solve[ds]|resolve[ds]|sorted|(?:managed|able|seem(?:s|ed)?) to (?:fix|solve|resolve)) (?:it|this(?=$| for| issue| problem| by)|things|everything|(?:the|my|our) ${FAULT})`,
  "(?:did|does|do) the (?:trick|job)|(?:that|this) (?:did|was) it$|that was the (?:problem|issue|cause|culprit)",
  "figured (?:it|this) out|(?:i|we) (?:have )?found (?:the|a|my) (?:solution|answer|mistake)",
  `${FAULT} (?:has |have )?(?:went away|gone away|disappeared|vanished)|no more ${FAULT}|no ${FAULT} (?:now|anymore|since)`,
  `no longer (?:be |able to |seems to )?(?:${MISBEHAVES}|${SUFFERS}|need (?:this|it|help))`,
  `(?:(?:can|do|does|is|am) )?(?:not|unable to) (?:be |able to |seem to )?(?:${MISBEHAVES}|${SUFFERS}|need (?:this|it|help)) ${upTo(3)}(?:anymore|any longer|now|${CHANGE})`,
  "answer(?:s|ed) (?:all )?(?:my|the|our) questions?|(?:that|this) (?:answers|clears|cleared|settles) (?:it|things)",
  "(?:exactly|just|that is|this is) what i (?:needed|need|was looking for|was after)|(?:that is|that was) all i needed",
  "no (?:further|more|other) (?:questions|help|action)|nothing (?:more|else|further) (?:is )?(?:needed|to do)",
  `${LEAD}(?:(?:i am|we are|it is) )?(?:all (?:is )?(?:good|set|sorted|clear)|good to go)(?: now| here)?$`,
  `(?:${LEAD}|(?:this|it) (?:is|was) |like )(?:just )?(?:a )?(?:duplicate|dupe?)(?: of|$)|already (?:reported|tracked) (?:in|at|as)`,
  `(?:it|this|that|${FAULT}) (?:was|is) (?:(?:all|entirely|just|actually) )?(?:my (?:own )?(?:mistake|fault|bad|error)|on (?:my|our) (?:end|side))`,
  `was (?:just )?(?:an? )?(?:typo|mistake|misconfiguration|${FAULT}) (?:in|on|with) (?:my|our)|(?:mistake|error) on my part`,
  "user error|pebkac|false alarm|(?:sorry|apologies) (?:for|about) the noise|^(?:this is |it is )?not a bug(?: after all)?$",
  "(?:ignore|disregard) this (?:issue|report|ticket)|opened (?:this )?(?:by mistake|by accident|in error)",
  "(?:thanks|thank you)(?: \\w+){0,2} for (?:the (?:\\w+ )?fix|fixing|solving|resolving|implementing)",
);

/** Ends the matter only alone, or beside thanks: "my bad" may as well begin a correction. */
export const content = phrases(
  "never ?mind|nvm|my (?:own )?(?:bad|mistake|fault)|silly me",
  "makes (?:\\w+ )?sense(?: now)?|(?:that|this) explains (?:it|everything)|i (?:understand|get it|see) now|now i (?:understand|get it)",
  "(?:that|this|it) (?:really )?helped(?: a lot)?|for (?:explaining|clarifying|the (?:\\w+ )?(?:explanations?|clarification))",
  "^i got it$|i (?:somehow |must have |totally |completely )?(?:missed|overlooked|misread|misunderstood) (?:that|it|this|the doc\\w*)",
);

/** Asides that look like a condition, a question or a complaint, and are none. */
export const aside = phrases(
  `(?:if|in case|for) (?:anyone|anybody|someone|others|future readers)${REST}|hope (?:this|it|that) helps${REST}`,
  `(?:i |we )?(?:will|can) (?:re-?open|open (?:a new|another)|let you know|come back) ${upTo(2)}if${REST}`,
  `(?:feel free to|please) re-?open if${REST}|if (?:you (?:want|like|wish|agree)|needed|necessary)`,
  "(?:i )?(?:(?:am )?not sure|no idea|do not know) (?:why|how|what (?:changed|happened|it was))(?= but|[,.]|$)",
  "(?:should|shall|can) (?:i|we) close (?:this|it|the)(?: issue)?(?: now)?\\?",
  "(?:thanks|thank you) (?:again|anyway|though)|no (?:worries|problem)(?=[,.!]|$)|without (?:any )?(?:errors?|issues?|problems?)",
);

/** Before a cue in its clause, these take the assertion out of it. */
export const unasserted = phrases(
  "not|no (?!this|it)\\w+|never|nothing|none|neither|nor|hardly|doubt|unsure|without|far from",
  "will|would|should|could|might|may|must|maybe|perhaps|supposed(?:ly)?|expect\\w*|want\\w*|needs?|like to|try|trying|tried|to see|make sure|please",
  "thought|said|says?|claim\\w*|told|marked|according|how|why|whether|although|though|while|wait\\w*|seemed like",
);

/** Anywhere in a cue's clause, these make the success a partial or a former one. */
export const limited = phrases(
  "only|partly|partial(?:ly)?|mostly|almost|half|sometimes|occasionally|temporar\\w+|briefly|kind of|sort of|somewhat|at first|initially|used to|previously|yesterday",
  "old|older|previous|earlier|downgrad\\w+|revert\\w*|roll(?:ed|ing)? back|locally|(?:part|one|some|most) of|first (?:issue|problem|error|part|one|time)|for (?:a while|a (?:few|moment|day|bit)|some|you|others)",
);

export const conditional = phrases(
  "if|once|when|whenever|until|unless|as soon as|as long as|provided that|assuming|hope|hoping|hopefully|wish|before closing",
);

export const contrast =
  "but|however|except|although|though|yet|whereas|apart from|other than|that said|only that";

/** The author wants something, or has yet to find out. */
export const waiting = phrases(
  `re-?open\\w*|(?:keep|leave|keeping|leaving|stay|remain|left) ${upTo(2)}open|not (?:be )?clos\\w+`,
  "(?:can|could|would) (?:you|we|someone)|please|any (?:idea|chance|update|news|thought|suggestion)s?|wonder\\w*|how (?:do|can|to|should)|what about|is there|need help|in advance",
  `(?:will|going to|gonna|let me|need to|have to|about to) ${upTo(2)}(?:try|test|check|verify|confirm|report|look|give|see|get back|let you know|send|post|update|investigate|monitor|keep)`,
  "one (?:more|last|other)|follow-?up|(?:another|new|different|second|other|next|separate) (?:issue|problem|error|bug|question|thing|crash|one)s?|would be (?:nice|great|good|helpful|better)",
);

/** Something is wrong as the author writes. */
export const trouble = phrases(
  "still|persist\\w*|remain\\w*|continues?|keeps|again|same (?:error|issue|problem|result|thing)|unfortunately|sadly|no (?:luck|change|difference|effect)",
  "(?:is|are|came|comes) back|returned|reappear\\w*|spoke too soon|scratch that|kidding|^not$|^nope|^wait|i meant|here (?:is|are)|attach\\w+",
);

/** Reads as trouble, unless the clause explains a cause. */
export const symptom = phrases(
  "fail(?:s|ing)?|crash(?:es|ing)|hang(?:s|ing)|freez(?:es|ing)|throw(?:s|ing)|breaks|broken|stuck|errors|segfaults|panics|times out|leaks|complains|stops|happens|occurs",
  "(?<!(?:did|was|were|had) )not|unable|no longer|nothing|never|^now|now$|(?:i|we) (?:am |are )?(?:get|getting|seeing|see (?:an?|this|the))|there (?:is|are)|^\\w*(?:error|exception)$|traceback",
  "(?:is|are|looks?|seems?|gets?) (?:\\w+ )?(?:wrong|missing|slow\\w*|blank|empty|incorrect|worse|off|ignored|unusable|odd|weird|garbled)|shows|gives|returns|needs|should|also|noticed",
);
export const cause = phrases(
  "^(?:because|since|as)|turn(?:s|ed) out|(?:problem|issue|cause) was|i (?:was|had|forgot)|did not (?:know|reali[sz]e|notice|see)|should have",
);

/** Trouble that a later cue makes history. */
export const setback = phrases(
  "(?:did|has|have) not (?:work|help|fix|solve|change|last)\\w*|failed|crashed|broke|froze|stopped|got (?:an?|this) (?:\\w+ )?error|introduced|(?:wrong|forgot the|forgot to add the) (?:log|file|link|version|screenshot)",
);

export const thanks = phrases("thanks?(?: you| u)?|thankyou|thx|thanx|tnx|ty|tysm");

export const courtesy = phrases(
  "for (?:all )?(?:the |your |this |that )?(?:(?:very|super|quick|fast|prompt|swift|kind|great|detailed|helpful|clear) ){0,2}(?:help(?:ing(?: me)?(?: out)?)?|support|time|reply|response|answers?|assistance|patience|info|information|tips?|pointers?|work|efforts?|everything)",
  "(?:i )?(?:really |much |greatly )?appreciated?(?: it| (?:the|your) (?:help|time))?|have a (?:good|great|nice|lovely) (?:day|one|weekend|evening)",
  "(?:good|great|nice) (?:job|work|stuff)|good to know|sounds good|got it|i see|understood|noted|you rock|you are (?:the best|awesome|a lifesaver)",
  "(?:(?:that|this) (?:is|was) )?(?:(?:very|really|super) )?(?:helpful|great|perfect|awesome|excellent|brilliant|amazing|wonderful|fantastic)|(?:that|this) helps|that is all",
  "(?:so |very |so very )much|a (?:lot|ton|bunch|million)|many|big|huge|again|anyways?|kindly|(?:best |kind )?regards|best|cheers|bye|sorry",
  "all right|alright|ok|okay|yes|yep|yeah|yup|ah+|oh+|oops|wow|cool|nice|sweet|well|and|then|hi|hey|hello",
  "(?:you )?(?:all|both|guys)|everyone|folks|team|mate|man|friend|sir|bot|reeve",
);

const PERSON =
  "(?:(?:an?|the|some|any|one of the) )?(?:(?:real|actual|live|human|project|core) )?(?:humans?(?: being)?|person|people|maintainers?|developers?|devs?|(?:someone|somebody) (?:real|human|(?:from|on) the team))(?![-'\\w]| (?:of|readable|friendly|error|mode|tools?|guide|account|build|server))";
const ORDER = "(?:^|[,:] |please |bot |reeve |(?:can|could|will|would) you )(?:please )?(?:just )?";

export const wantsPerson = phrases(
  `(?:(?:can|could|may) (?:i|we)|like to|want to|need to|wanna|rather|prefer to|let me|how do i) (?:please |just )?(?:talk|speak|chat|hear) (?:to|with|from) ${PERSON}`,
  `(?:i|we) (?:really |just )?(?:want|need|would like|would prefer|prefer|demand|would appreciate) (?:(?:help|an answer|a reply|input) from )?${PERSON}(?=$|[,.!?]| (?:to|here|please|now|on|not|instead|who))`,
  `(?:can|could|would|will) ${PERSON} (?:please )?(?:take|look|have|help|check|review|answer|respond|reply|weigh|chime|step|confirm|comment|read)`,
  `(?:${ORDER}|(?:can|could) (?:i|we) (?:please )?)(?:get|give|ping|call|ask|tag|involve|fetch|bring in|have|let|talk to|speak to|speak with)(?: me)? ${PERSON}`,
  `${ORDER}(?:escalate|hand|pass|transfer|forward|connect|put) ${upTo(3)}(?:to|with) ${PERSON}|${ORDER}escalate`,
  `is there ${PERSON} (?:here|around|available|who|i can|that)|^${PERSON},? please|^(?:any )?(?:humans?|maintainers?|real person)(?: here| around| help)?[?!]`,
  `${ORDER}(?:stop|quit) (?:replying|responding|answering|commenting|posting|spamming|(?:the|these|with the) (?:automat\\w+|bot|ai))`,
  `${ORDER}(?:stop(?: it)?|go away|shut up|leave me alone)(?:,? (?:please|bot|reeve))?[.!?]*$`,
  "no more (?:bots?|ai|automated)|(?:do not want|tired of|sick of) (?:to talk to |talking to )?(?:an? |the |this )?(?:bot|ai|robot)",
);

export const refusal = phrases("(?:not|no|never|without|if|unless)(?: \\w+){0,3} ?$");
