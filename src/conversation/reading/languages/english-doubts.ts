import { phrases, upTo } from "../phrases.ts";

const REST = "[^,;]{0,120}";

/** Asides that look like a condition, a question or a complaint, and are none. */
export const aside = phrases(
  `(?:if|in case|for) (?:anyone|anybody|someone|others|future readers)${REST}|hope (?:this|it|that) helps${REST}`,
  `(?:(?:i |we )?(?:will|can)|and) (?:re-?open|open (?:a new|another)|let you know|come back) ${upTo(2)}if${REST}`,
  `feel free to re-?open${REST}|please (?:re-?open|(?:open|file) (?:a new|another) \\w+) if${REST}|remaining \\w+ (?:is|are) (?:tracked )?in #\\d+|if (?:you (?:want|like|wish|agree)|needed|necessary)`,
  "(?:i )?(?:(?:am )?not sure|no idea|do not know) (?:why|how|what (?:changed|happened|it was))(?= but|[,.]|$)",
  "(?:should|shall|can) (?:i|we) close (?:this|it|the)(?: issue)?(?: now)?\\?",
  `i (?:will|have) (?:open|file)(?:e?d)? (?:a (?:new|separate)|another) (?:issue|ticket|one)${REST}|^i would say`,
  `(?:i )?can not thank you enough|keep up the \\w+ work|(?:i )?will keep (?:that|this|it) in mind|(?:please )?let me know if${REST}|sorry for not \\w+|i did not (?:find|see|notice) (?:it|that)${REST}`,
  "(?:thanks|thank you) (?:again|anyway|though)|no (?:worries|problem)(?=[,.!]|$)|without (?:any )?(?:errors?|issues?|problems?|warnings?)",
);

/** Before a cue in its clause, these take the assertion out of it. */
export const unasserted = phrases(
  "not|no (?!this|it)\\w+|never|nothing|nobody|none|neither|nor|hardly|doubt|unsure|without|far from",
  "will|would|should|could|might|may|must|maybe|perhaps|supposed(?:ly)?|expect\\w*|want\\w*|needs?|like to|try|trying|tried|to see|make sure|please",
  "thought|said|says?|claim\\w*|told|marked|according|before|(?:branch|fork|pr|patch|way) that|how|why|whether|^(?:has|have) (?:this|it)|^(?:does|is|was) (?:this|it|that)|although|though|while|wait\\w*|seemed like",
);

/** Anywhere in a cue's clause, these make the success a partial or a former one. */
export const limited = phrases(
  "only|partly|partial(?:ly)?|mostly|almost|half|sometimes|occasionally|temporar\\w+|briefly|kind of|sort of|somewhat|at first|initially|used to|previously|yesterday",
  "old|older|previous|earlier|downgrad\\w+|revert\\w*|roll(?:ed|ing)? back|locally|(?:fixed|solved|resolved) (?:on|for) (?!master|main|me|us|my|our|the latest|latest|nightly)\\w+|in my (?:fork|branch)|similar|(?:the )?other (?:issue|bug|problem)|(?:(?<!as )part|one|some|most) of|first (?:issue|problem|error|part|question|time)|for (?:a while|a (?:few|moment|day|bit)|some|you|others)",
);

export const conditional = phrases(
  "every time|each time|if|once|when|whenever|until|unless|as soon as|as long as|provided that|assuming|hope|hoping|hopefully|wish|before closing",
);

/** A condition that is no part of the reason for closing, as it is in "closing as it only fails when…". */
export const postponed = phrases(
  "^(?:(?!since|because|as (?!soon|long)).){0,200}(?:if|once|when|after|until|unless|as soon as)",
);

export const contrast =
  "but|however|except|although|though|yet|whereas|apart from|other than|that said|only that";

/** The author wants something, or has yet to find out. */
export const waiting = phrases(
  `re-?open\\w*|(?:keep|leave|keeping|leaving|stay|remain|left) ${upTo(2)}open|not (?:be )?clos\\w+`,
  "(?:can|could|would) (?:you|we|someone)|^(?:could|can|would|should) (?:the|this|it|i)|please|any (?:idea|chance|update|timeline|eta|news|thought|suggestion)s?|wonder\\w*|suggests?|propose|(?:i|we) (?:have )?opened (?:a pr|#\\d+)|closed (?:this |it )?by (?:mistake|accident)|how (?:do|can|to|should)|what about|is there|need help|in advance",
  `(?:will|going to|gonna|let me|need to|have to|about to) ${upTo(2)}(?:try|test|check|verify|confirm|report|look|give|see|get back|let you know|send|post|prepare|rebase|submit|work on|update|investigate|monitor|keep)`,
  "one (?:more|last|other)|follow-?up question|(?<!was an? |was )(?:another|new|different|second|other|next|separate) (?:issue|problem|error|bug|question|thing|crash)s?|would be (?:nice|welcome|appreciated|great|good|helpful|better)",
);

/** Something is wrong as the author writes. */
export const trouble = phrases(
  "still|persist\\w*|remain\\w*|continues?|keeps|(?<!(?:tried|tested|checked|ran) (?:it |this )?)again|(?<!had the )same (?:error|issue|problem|result|thing|bug|crash|behaviou?r)|regressed|disagree|unfortunately|sadly|no (?:luck|change|difference|effect)",
  "(?:is|are|came|comes) back|returned|reappear\\w*|spoke too soon|^i thought$|which is the (?:bug|problem)|next step|scratch that|kidding|(?:not|(?<=\\w )no)$|^wait|i meant|to (?:mention|omit)|here (?:is|are)|attach\\w+",
);

/** Reads as trouble, unless the clause explains a cause. */
export const symptom = phrases(
  "(?<!(?:was|were) )(?:failing|crashing|hanging|freezing|throwing|broken|stuck)",
  "fails?|crashes|hangs|freezes|throws|breaks|dies|exits|errors|segfaults|panics|times out|leaks|complains|stops|happens|occurs",
  "^(?!i |we |it |that |this )[^ ]+ (?:does|is) not|(?:does|do|is|are|can|will) not (?:work|build|compil|run|start|load|open|connect|install|show)\\w*|^not (?:on|in|for|with)|unable|no longer|^now(?! _cue_| i (?:know|see|understand))|(?<!_cue_.{0,20})now$|(?:i|we) (?:am |are )?(?:get|getting|seeing|see (?:an?|this|the))|there (?:is|are) (?:no|an? (?:\\w+ )?(?:error|problem|issue|bug))|no (?:output|response)|^\\w*(?:error|exception)$|traceback",
  "(?:is|are|looks?|seems?|gets?) (?:\\w+ )?(?:wrong|missing|left|slow\\w*|blank|empty|incorrect|worse|off|ignored|unusable|odd|weird|garbled)",
);
export const cause = phrases(
  "^(?:because|since|as)|turn(?:s|ed) out|(?:problem|issue|cause) was|^(?:it|that|this) was|tracked (?:in|by|separately)|was the (?:culprit|cause)|i (?:was|had|forgot|missed|misread)|did not (?:know|reali[sz]e|notice|see)|should have",
);

/** A new statement about how something behaves. After a cue, it is too often the next problem. */
export const statement = phrases(
  `^(?:(?:the|my|our|a|some) (?:[^ ]+ ){1,3}|it |_shown_ )(?:is|are|has|[a-z]{2,20}[^sua ]s)(?= )|^(?:version )?v?\\d[\\d.]{0,10} (?:is|has|[a-z]{2,20}s)`,
);
export const praise = phrases(
  "great|good|fine|awesome|amazing|perfect(?:ly)?|builds|compiles|passes|works|helpful|clear|correct(?:ly)?|expected|fast(?:er)?|appreciated|love|solution|fix|trick|key|answer|was|were|had",
);

/** "In Firefox, it works" says where it works, and so that somewhere it does not. */
export const setting = phrases(
  "^(?:on|in|with|without|under|for) (?!(?:the )?(?:latest|new|end|current|master|main|nightly|record)|your|that|this|fact|any case)[^,]{1,40}, (?:it|this|everything) work(?:s|ed)(?! now)",
  "^(?:this|that|it) works(?: fine)?:$",
);

export const denial = phrases(
  "(?<!(?:did|was|were|had) )not(?! (?:the|your) (?:library|fault|code)| (?:know|need|mind|remember|familiar))|nothing(?! to do with)|never",
);

/** A condition on the reader, as in "if you email me", is no condition on the fix. */
export const offer = phrases("^if you(?! (?:remove|add|run|use|change|set|try))");

/** Trouble that a later cue makes history. */
export const setback = phrases(
  "(?:did|has|have) not (?:work|help|fix|solve|change|last)\\w*|failed|crashed|broke|froze|stopped|(?:did|was|were) not$|should|needs|noticed|i hit|(?:gave|gives) me|you get|with (?:an? )?(?:\\w+ )?(?:warning|error)s?|got (?:an?|this) (?:\\w+ )?error|introduced|(?:wrong|forgot the|forgot to add the) (?:log|file|link|version|screenshot)",
);
