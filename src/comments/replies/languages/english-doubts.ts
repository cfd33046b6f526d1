import { phrases, upTo } from "../../phrases.ts";

const REST = "[^,;]{0,120}";
const COME_BACK =
  "(?:re-?open|(?:open|file|create) (?:a new|another|one)|let (?:you|me|us) know|come back|report back|ping me)";

/** Asides that look like a condition, a question or a complaint, and are none. */
export const aside = phrases(
  `(?:(?:i|we) )?(?:will keep an eye on (?:it|this) )?(?:(?:will|can|and|please|feel free to) )?${COME_BACK} ${upTo(3)}(?:if|should|in case)${REST}`,
  `(?:if|should) [^;]{1,120} ${COME_BACK}${REST}|feel free to re-?open${REST}`,
  `(?:if|in case|for) (?:anyone|anybody|someone|others|future|posterity)${REST}`,
  `hope(?:fully)? (?:this|it|that) (?:helps|will help|saves)${REST}`,
  "if (?:you (?:want|like|wish|agree)|i (?:have )?wasted|needed|necessary|i (?:recall|remember)(?: correctly)?|i am not mistaken|(?:that|it) is (?:ok|okay|fine))",
  "as far as i (?:can tell|can see|know|am concerned)",
  "(?:i )?(?:(?:am )?not (?:\\w+ )?sure|(?:have )?no (?:idea|clue)|do not know) (?:exactly )?(?:why|how|when|(?:what|which \\w+) (?:changed|happened|it was|fixed it|caused (?:it|this)|(?:went|was) wrong))(?: though)?(?:,? but|(?=[,.]|$))",
  "(?:(?:should|shall|can|could) (?:i|we|you|someone) (?:please )?close (?:this|it|the)(?: issue)?|(?:can|should) (?:this|it) be closed)(?: now| then)?\\?",
  "(?:i )?can not thank you enough|keep up the \\w+ work|(?:i )?will keep (?:that|this|it) in mind",
  `sorry for not \\w+|i did not (?:find|see) (?:it|that)${REST}|looking forward to the (?:\\w+ )?release`,
  "(?:but )?(?=thanks|thank you)|(?<=(?:thanks|thank you|sorry) )(?:(?:once )?again|anyway|though)",
  "no (?:worries|problem)(?=[,.!]|$)|without (?:any |an? )?(?:error|issue|problem|warning|hitch)s?",
);

/** Before a cue in its clause, these take the assertion out of it. */
export const unasserted = phrases(
  "not|no (?!this|it)\\w+|never|nothing|nobody|none|neither|nor|hardly|doubt|unsure|without|far from",
  "will|would|should|could|might|may|must(?! have)|maybe|perhaps|supposed(?:ly)?|expect\\w*|want\\w*|needs?",
  "like to|try|trying|tried|to see|make sure|please|(?:way|how) to",
  "thought|said|says?|claim\\w*|told|marked|according|before|(?:branch|fork|pr|patch|way) that|how|why",
  "whether|^(?:has|have) (?:this|it)|^(?:does|is|was) (?:this|it|that)|although|though|while|wait\\w*",
  "seemed like",
);

/** Anywhere in a cue's clause, these make it true of a part only. */
export const partial = phrases(
  "only|partly|partial(?:ly)?|mostly|almost|nearly|half|sometimes|occasionally|temporar\\w+|briefly|kind of",
  "sort of|somewhat|at first|initially|in my (?:fork|branch)|locally",
  "(?:fixed|solved|resolved) (?:on|for) (?!master|main|me|us|my|our|good|the (?:latest|current|dev)|latest|current|nightly|trunk|head|dev|v?\\d)\\w+",
  "similar|(?:the )?other (?:issue|bug|problem)|(?:(?<!as )part|(?<!by |in |with )(?:one|some)|most) of",
  "first (?:issue|problem|error|part|question|time)",
  "for (?:a (?:few|moment|day|bit)|some(?! time)|you|others)",
);

/** Success in the past or somewhere else, which is how people narrow a fault down. */
export const former = phrases(
  "used to|previously|yesterday|for a while|old|older|previous|earlier",
  "(?:another|other|different) (?:machine|computer|pc|device|browser)",
);

/** Taking something away until the fault stops is as often a diagnosis as a cure. */
export const workaround = phrases(
  "downgrad\\w+|revert\\w*|roll(?:ed|ing)? back|pinning|^(?:disabling|removing|commenting|turning off)",
  "for now|is fixed by (?:a restart|restarting|rebooting)",
);

export const conditional = phrases(
  "every time|each time|if|once|when(?! (?:i|we) \\w+ed |(?: [^ ,]{1,30}){1,5} (?:was|were|had|landed))",
  "whenever|until(?! today| now)|unless|as soon as|as long as|provided that|assuming|hope|hoping|hopefully",
  "wish|before closing",
);

/** A condition that is no part of the reason for closing, as it is in "closing as it only fails when…". */
export const postponed = phrases(
  "^(?:(?!since|because|as (?!soon|long)).){0,200}(?:if|once|when|after|until|unless|as soon as)",
);

export const CONTRAST =
  "but|however|except|although|though|yet|whereas|apart from|other than|that said|only that";
export const contrast = phrases(CONTRAST);

/** The author asks for something. */
export const request = phrases(
  `re-?open\\w*|(?:keep|leave|keeping|leaving|stay|remain|left) ${upTo(2)}open|not (?:be )?clos\\w+`,
  "closed (?:this |it )?by (?:mistake|accident)",
  "(?:can|could|would) (?:you|we|someone)|^(?:could|can|would|should) (?:the|this|it|i)",
  "please(?! see| refer| note| open| file)",
  "any (?:idea|chance|update|timeline|eta|news|thought|suggestion)s?|(?<!was )wonder(?:ing)?|suggests?",
  "propose|(?:i|we) (?:have )?opened (?:a pr|#\\d+)|how (?:do|can|should)|(?:sure|know|idea) how to",
  "what about|is there|need help|in advance|to (?:check|see|verify|test)$",
);

/** A plan or a wish: there is more to come, unless the author closes the issue all the same. */
export const pending = phrases(
  "still (?:think|believe|feel)",
  "(?:wait|waiting) (?:for|on)(?! the (?:\\w+ )?release$)|blocked",
  "(?:pr|patch) (?:is )?(?:incoming|coming|on its way)|narrowed|bisected|working on (?:a|it|this)",
  "(?:proper|real|permanent) (?:fix|solution)(?<!no rush.{0,30})",
  `(?:updated|edited|fixed|added|changed|uploaded) ${upTo(5)}(?:title|description|example|post|report|repro|logs?|trace|screenshot)$`,
  "(?:is|as) a (?:feature )?request",
  `(?:will|going to|gonna|let me|(?:need|have|about|happy|willing) to|i can(?= take| send| submit| work)) ${upTo(2)}(?:try|test|check|verify|confirm|report|look|give|see|get back|let you know|send|post|push|implement|open a (?:pr|pull)|take (?:this|it|a)|add|fix|write|prepare|rebase|submit|work on|update (?:you|the|this)|investigate|monitor|keep)`,
  "one (?:more|last|other)|follow-?up question",
  "would be (?:\\w+ )?(?:nice|welcome|appreciated|great|good|helpful|better|useful|awesome|cool)",
  "i would (?:also )?(?:like|love|prefer|rather|expect)",
);

/** Something is wrong as the author writes. */
export const trouble = phrases(
  "(?<!was |were |i had )still(?! (?:did|was|think|believe|feel) )|persist(?:s|ing|ed)?|remains?|continues? to|keeps \\w+ing",
  `(?:happen|occur|see|saw|hit|fail|broke|crash|reproduc|trigger|get|got|came|there|wrong|appear|show)\\w* ${upTo(3)}again`,
  "(?<!had the )same (?:error|issue|problem|result|thing|bug|crash|behaviou?r)|regressed|undid|disagree",
  "unfortunately|sadly|no (?:luck|change|difference|effect)",
  "(?:is|are|came|comes) back|(?:it|has|issue|problem|error|bug) returned|reappear\\w*|spoke too soon",
  "^i thought$|which is the (?:bug|problem)|next step|scratch that|kidding|^it (?:just )?happened",
  "intermittent|(?:not|(?<=\\w )no)$|^wait|i meant|to (?:mention|omit)",
  "here (?:is|are)(?! (?:how|what|the (?:\\w+ )?(?:fix|solution)|my (?:fix|solution)))|attach\\w+",
);

/** Reads as trouble, though it may be the story of what was wrong. */
export const symptom = phrases(
  "(?<!(?:was|were) )(?:failing|crashing|hanging|freezing|throwing|broken|stuck)",
  "fails?|crashes|hangs|freezes|throws|breaks|dies|exits|(?<!no |the |type )errors|segfaults|panics",
  "times out|leaks|complains|denied|stops|happens|occurs",
  "^(?!i |we |it |that |this )[^ ]+ (?:does|is) not",
  "(?:does|do|is|are|can|will) not (?:work|build|compil|run|start|load|open|connect|install|show)\\w*",
  "^not (?:on|in|for|with)(?! (?:the|this|your) (?:library|code|project))|(?<!was )unable|no longer",
  "^now(?! _cue_| i (?:know|see|understand)| that)",
  "(?:i|we) (?:am |are )?(?:now )?(?:get|getting|seeing|see (?:an?|this|the|it))|(?:reproduces|triggers) it",
  "there (?:is|are) (?:no(?! way| need)|an? (?:\\w+ )?(?:error|problem|issue|bug))|no (?:output|response)",
  "^\\w*(?:error|exception)$|traceback",
  "(?:is|are|looks?|seems?|gets?) (?:\\w+ )?(?:wrong|missing|left|slow\\w*|blank|empty|incorrect|worse|ignored|unusable|garbled|confusing|misleading|unclear|bad|poor|real|terrible|random)",
  "(?<!was an? |was )(?:another|new|different|second|other|next|separate|remaining|underlying) (?:issue|problem|error|bug|question|thing|crash)s?",
);

export const denial = phrases(
  "(?<!(?:did|was|were|had|could|^do) )not(?!(?: in| with)? (?:the|this|your) (?:library|fault|code|project)| at fault| your| (?:know|need|mind|remember|recall|plan|use|care|familiar|maintained|worth|(?:tell|say) for sure|sure (?:what|why)))",
  "nothing(?! to do with)|never",
);

/** Trouble or work that a later cue makes history. */
export const setback = phrases(
  "(?:did|has|have) not (?:work|help|fix|solve|change|last)\\w*|failed|crashed|broke|froze|stopped",
  "(?:did|was|were) not$|should|needs|ought|todo|noticed|i hit|(?:gave|gives) me|you get",
  "got (?:an?|this) (?:\\w+ )?error|introduced",
  "(?:wrong|forgot the|forgot to add the) (?:log|file|link|version|screenshot)",
);

/**
 * No list holds every way in which software goes wrong, so whatever follows a success counts against it
 * unless it is known to be harmless: praise, the story of the cure, a pointer, or a few stray words.
 */
export const harmless = phrases(
  "great|good|fine|awesome|amazing|nice|love|glad|happy|enjoy\\w*|best|legend|helpful|helps?|fast(?:er)?",
  "quick(?:ly)?|smoothly|perfect(?:ly)?|correct(?:ly)?|proper(?:ly)?|successfully|expected|clear|right",
  "no rush",
  "builds|compiles|passes|works|working|solution|fix|fixed|trick|key|answer|reason|was|were|had|must have",
  "did not|missed|forgot",
  "^(?:i|we) (?:have |am |just |also |simply |then |\\w+ly ){0,4}(?:\\w+ed|\\w+ing|ran|did|made|got|took|found|put|set|went|built|rebuilt|read|thought|see|know|understand|agree|will|can)",
  "^(?:just |simply )?(?:\\w+ed|\\w+ing|ran|did|use|add|run|set|see) (?:the|a|an|my|it|to|with|and|from|that|this|_shown_)",
  "^(?:for|by|with|after|from|via|like|as)|^\\S{0,80}(?: \\S{1,80})?$",
);

/** "In Firefox, it works" says where it works, and so that somewhere it does not. */
export const setting = phrases(
  "^(?:on|in|with|without|under|for) (?!(?:the )?(?:latest|new|end|current|master|main|nightly|record)|your|that|this|fact|any case)[^,]{1,40}, (?:it|this|everything) work(?:s|ed)(?! now)",
  "^(?:this|that|it) works(?: fine)?:$",
);

/** Words that other languages seldom share. A clause with none of them may not be English. */
export const english = phrases(
  "the|and|it|this|that|these|you|your|my|we|of|for|with|from|by|at|not|but|are|were|be|been|has|have|had",
  "did|does|can|now|all|just|after|there|what|thanks?|sorry|works?|i [a-z]+|[a-z]{2,20}(?:ing|ed|ly)",
  "no(?! (?:funcion|sirv|pued|arranc|compil[ao]|se |me |lo |est[ao])\\w*)",
);

/** Common in English, though other languages have them too. */
export const perhapsEnglish = phrases("a|an|as|in|is|on|to|or|so|was|will|problem|issue|error|bug|version");
