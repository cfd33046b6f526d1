// How a writer says where they stand on merging. Patterns are in the spelling that `normalise` gives.
import { phrases } from "./phrases.ts";

const MERGE = "(?:merg(?:e|ed|ing)|land(?:ed|ing)?|ship(?:ped|ping)?)";
const OWN_OBJECT =
  "(?! (?:the|these|those|both|two|them|§|master|main|upstream|commits?)(?! (?:pr|changes?|branch|patch))\\b)";

export const HOLD = phrases(
  `(?:do|should|must|let us|please|would|rather) not (?<!\\b(?:if|why|i|they|that) (?:we |you |\\w+ly )?(?:let )?\\w+ not )(?:be |yet |auto-?)?${MERGE}${OWN_OBJECT}`,
  "(?:do-not-merge|dnm)(?!\\S* label)|no merg(?:e|ing) (?:yet|until|before)",
  `(?:can|will) not (?:be )?${MERGE} (?:\\w+ ){0,2}(?:yet|until|before|as is)`,
  `(?:not think|nobody|no one) (?:(?:we|this|it) )?(?:should )?(?:be )?${MERGE}`,
  "not (?:yet |quite )?(?:ready|safe|ok) (?:to|for) (?:be )?merg\\w+",
  "hold(?:ing)? off|(?:please|let us) hold(?! on)|hold (?:this|the (?:merge|pr))(?= pr| until| for| back|[.!,]|$)|(?:is|this|it|pr) on hold|^(?:on )?hold(?=[.!:]|$| until)",
  `wait (?:with |before |to )(?:the )?${MERGE}`,
  "(?=na)(?<!\\b(?:your|their|his|her|the|previous|earlier) )(?:nack(?:ing)?|nak)|i (?:am )?veto(?:ing)?|(?:i am blocking|i (?:will|have to|must) block|^blocking) (?:this|the merge|until)",
  "^/hold(?! cancel)|(?:bors:? |^)(?:r|merge)-(?=$|[ .,])",
);

/** A stated verdict against. */
export const REJECTION = phrases(
  "request(?:ing|ed|s)?[ _]changes(?= *(?:$|[.:,;!(-]| (?:on|for|because|until|due|to|as|since)))(?<!(?:the|your|my|all) requested changes)|changes (?:are |were )?(?:requested|required|needed|recommended)(?! (?:by|in|for|to|have|were|are))|changes_requested",
  "(?:do|can|will) not (?<!\\bi \\w+ly do not )(?:yet )?(?:approve|accept|merge|sign off|be (?:merged|accepted|approved))|unable to (?:approve|merge|accept)",
  "not (?:yet |quite )?(?:ready|approved|approving|mergeable|acceptable|lgtm|production.ready|safe to merge)|not recommend (?:merging|approv\\w+)",
  "(?:needs|requires?) (?:some |more |further |significant |major |a bit more )?(?:work|changes|revisions?|rework|fixes|fixing)",
  "(?:verdict|decision|recommendation|status|result|assessment|conclusion)\\W{1,6}(?:reject(?:ed)?|block(?:ed)?|close|fail(?:ed)?|hold|no.go)",
  "^-1(?=$|[.,:!]| (?:from|on|for|to))|(?:am|strong|concept) -1|^/lgtm cancel|^/approve cancel",
  "i (?:am (?:strongly )?(?:against|opposed|not in favou?r)|(?:strongly )?(?:object|oppose))",
  "(?:withdraw|retract|revok|tak)\\w+ (?:back )?my (?:approval|ack|lgtm)",
  "(?:i am going to|i will|going to|inclined to|we should|i am) (?:close|closing|reject|decline) (?:this|it|the pr)|(?:pr|this) (?:can|should) be closed|^closing (?:this|as|since|(?:be)?cause|in favou?r)|(?:do not|not think we) want (?:this|to (?:merge|take|accept|support))",
  "(?:convert|mark|mov)\\w* (?:this|it)(?: pr)? (?:back )?(?:to|as) (?:a )?draft",
  "not (?:\\w+ )?(?:comfortable|happy|willing|going|able|want) (?:to |with )?(?:merg|approv|accept|land)\\w*|(?:can|should|will) not (?:go in|land|ship|take this)|(?:is|be) (?:a )?(?:no.go|non-?starter|unacceptable)",
);

/** Something is named as a condition of merging. */
export const CONDITION = phrases(
  "(?=before|prior)(?<!(?:maintainer|member|owner|admin|approv|\\bi (?:tested|ran|checked|read|reviewed))\\w* (?:\\w+ ){0,4})(?:before|prior to) (?:(?:we|i|you|this|it|the|pr|can|could|is|be|being|gets?|will) ){0,5}(?:merg\\w+|approv\\w+|land\\w*|accept\\w*|ship\\w*|go(?:es|ing)? in|sign off|proceed\\w*|move forward|production)",
  "(?=so |then |and )(?<!(?:green|pass(?:es|ed)?|resolved|fixed|done|now),? )(?:so|then|(?<=\\w )and) (?:that )?(?:we|i|this|it) (?:can|could|will|should) (?:be )?(?:merge|merged|accept|approve|land|get (?:this|it) (?:in|merged))",
  "(?:needed|required|necessary) (?:for|to) (?:merge|approval)",
  "must[ -](?:be )?(?:fix(?:ed|es)?|address(?:ed)?|resolved?|changed?)|(?<!\\bi )(?:needs?|has|have) to (?:be (?:fixed|addressed|resolved)|fix)",
  "(?:merge[ -]|release[ -])?blockers?(?! for (?:us|our|my|downstream))|show-?stopper|deal-?breaker|blocks? (?:the |this )?(?:merg\\w+|pr|release|approval)|merge-blocking",
  "(?:^|(?<=(?:one|two|\\d) ))blocking findings?|blocking(?= ?[:)\\]]|[.!]?$| (?:issue|problem|concern|bug|comment|item|change|for me|on|because))|(?:this|that|it|pr) (?:is blocked|blocks(?=[.!]?$))|^blocked (?:on|by|until)",
  "action required",
  "(?<!\\bi )needs? (?:an? |to )(?:\\w+ ){1,6}first|(?:wait|waiting) (?:for|until|on) (?:#\\d+|the (?:next )?release)|(?:should|let us|need to|have to) wait (?:for|until)|(?:merged?|land) (?:\\S+ )?first",
  "(?:only|last|one) (?:\\w+ )?(?:thing|item|bit) (?:left|missing|remaining)|(?:remains?|left) to (?:do|be (?:done|fixed))",
);

export const APPROVAL = phrases(
  "(?=lgtm|[a-z-]{0,3}ack)(?<!\\b(?:concept|approach|an?|the|your|my|for|more|of|another|second|needs?) )(?:lgtm|(?:re-?|ut|t|cr)?ack)(?! from (?!me))|r\\+|r=[\\w@-]+|ship ?it|:shipit:",
  "(?=look)(?<=^\\W{0,6}|[,:!] |\\b(?:this|it|that|all|everything|changes?|pr|code|patch|diff|otherwise|overall|now|rest) )looks? (?:\\w+ ){0,2}?(?:good|great|fine|ok|correct|solid)(?= to| now| here| overall| otherwise| once| after| apart| except| but| with|[.,!;:]| -| ?$)",
  "^\\W*approved?(?= ?$|[.,!:;]| (?:with|once|after|pending|but|-|÷))|approving|i (?:\\w+ )?approve|(?:recommend|ready for|^conditional) approval|(?:verdict|decision|recommendation|status|assessment|conclusion)\\W{1,8}(?:approved?|merge|pass(?:ed)?)",
  `(?:ready|good|ok|safe|fine|happy|free|clear) (?:to|for) (?:be )?(?:${MERGE}|go|approve)|go ahead and merge|(?:i am )?going to merge|so merging|(?:i am|so) landing|^(?:thanks\\W{1,3})?merging(?=[.,!]|$| (?:now|anyway|as|this (?:now|anyway|as)))|let us merge|(?:can|may) (?:now )?be merged|(?:i|we) (?:can|will) (?:merge|approve|commit|land)(?= (?:this|it|now|once|after|when|if|as)|[.!]|$)`,
);

export const WITHDRAWAL = phrases(
  "my (?:\\w+ )?(?:concerns?|objections?|comments?|feedback|points?|requests?) (?:is|are|was|were|has been|have been) (?:now |all |fully )?(?:addressed|resolved|fixed|withdrawn|gone|moot)",
  "(?:addresse[sd]|resolve[sd]) (?:all )?(?:of )?my (?:\\w+ )?(?:concerns?|objections?|comments|feedback)",
  "(?:withdraw|retract|lift|remov|drop|releas|tak)\\w* (?:back )?(?:my|the) (?:\\w+ )?(?:objections?|concerns?|hold|block|nack|veto)|(?:objection|nack|hold) (?:is )?(?:withdrawn|lifted)",
  "(?:^|i have )no (?:more |further |remaining )?objections?|no (?:more|further|remaining) concerns|no longer (?:blocking|object|on hold)|(?:ignore|disregard) my (?:\\w+ )?(?:comment|objection)|^unblocking",
  "^/(?:unhold|hold cancel|remove-hold)|^/(?:lgtm|approve)$",
);

/** Turns an approval in the same sentence into a demand. */
export const PROVISO = phrases(
  "once(?! (?:again|more))|(?<!(?:even|now) )after(?! (?:testing|reading|reviewing|re-?reading|a (?:second|closer|quick)|the (?:latest|last|recent|rebase|update|fix)|your))|(?<=^|, |and )then|when(?! (?:you are ready|you (?:like|want)|ready|tested|testing|running|i ))|provided|assuming|as (?:long|soon) as|pending|modulo|subject to|until|conditional",
  "otherwise|other than|apart from|aside from|except|besides|with (?:that|this|these|those|the|\\w+) (?:\\w+ ){0,3}(?:fixed|addressed|changed?|changes|added|removed|resolved|squashed)|with (?:an? |some )?(?:\\w+ )?(?:tests?|rebase|squash|changelog)(?=\\W*$)|if you(?! (?:like|want|are happy|agree))|if (?:\\w+ ){1,3}(?:is|are|gets?)",
);

/** Shows that a proviso leaves work to do, and is no part of a story such as "works after a restart". */
export const OWED = phrases(
  "fix\\w*|address\\w*|add(?:ed|ing)?|remov\\w+|updat\\w+|chang(?:ed|ing)|renam\\w+|squash\\w*|rebas\\w+|resolv\\w+|revert\\w*|drop\\w*|done|sorted|signed|tests?|docs|changelog|comments?|typos?|nits?|if you",
  "once|provided|as long as|pending|modulo|subject to|until|conditional|except|(?:other than|apart from|aside from|besides) (?!th(?:at|is|ose|ese))\\S+",
);

/** Backs the change, or confirms that it does its job. */
export const SUPPORT = phrases(
  "(?:concept|approach) ack|^\\+1|in favou?r|i (?:really )?(?:like|love|support) (?:this|it|the)|(?:sounds|seems) (?:good|fine|right|reasonable|ok)|(?:fine|ok|happy) (?:with|by) (?:me|this|that|it)|(?:an|nice|good|great|clear) (?:improvement|fix)",
  "works (?:for me|fine|well|great|now|as (?:expected|intended))|working as (?:expected|intended)|(?:this|it|pr|patch|change|indeed) (?:does )?(?:fixe[sd]|fix|solve[sd]|resolve[sd]|closes)|can no longer reproduce",
);

/** Waiting for CI asks nothing of the author. */
export const AWAITS_CI = phrases(
  "(?:once|when|after|if|assuming|pending|provided|as soon as) (?:the |all )?(?:ci|travis|tests?|checks?|builds?)(?:$|[.,!]| (?:is |are |goes |turns |has )?(?:pass|green|happy|finish|complete|succe|done)\\w*)",
);

/** Says of the whole comment that nothing in it blocks. */
export const WAIVER = phrases(
  "(?:nothing|none)(?: \\w+){0,4} (?:blocking|blocks?|blockers?|major|serious|big|critical)|no (?:\\w+ )?(?:blockers?|blocking)|(?:all|both|only|just) (?:\\w+ ){0,3}(?:nits|nitpicks|optional|non-?blocking)",
  "(?:will|would|should|does|do|need) not (?:need to |want to )?(?:block|hold (?:up|off|this))|no (?:need|reason) to (?:block|hold)|not think (?:\\w+ ){1,2}(?:should|needs? to|has to) (?:block|hold)|not (?:a |merge[ -])?block(?:er|ers|ing)|feel free to (?:ignore|disregard|skip|leave)|take it or leave it|(?:fine|ok) as.is|^so (?:this|it|that) is (?:fine|ok)|or ignor(?:e|ing)|can be ignored|that is (?:fine|ok)(?=\\W*$)|(?:ignore|disregard) (?:this|that|me)(?=\\W*$)",
  "(?:not|never) (?:\\w+ ){0,2}(?:a reason (?:not )?to|stand in the way|prevent (?:this|merging)|delay (?:this|the|merging))|(?:fine|ok|good enough) for now|no (?:changes?|action) (?:is |are )?(?:needed|required|necessary)|^merged(?=[.,!]| (?:since|as|because|in [0-9a-f]{7}))|^never ?mind|^nvm|i was wrong|i misread",
);

/** Marks one sentence or item as the author's choice. */
export const OPTIONAL = phrases(
  "(?:micro-?|tiny |super )?nit(?:s|pick\\w*|ty)?(?! and (?:one|an?) )|non[ -]?block(?:ing|er)|not (?:a )?block(?:ing|er)|(?<!(?:field|argument|parameter|param|value|key|§) is )optional(?:ly)?(?= ?[:,.)\\]]|$| (?:suggestion|improvement|but))|^optional(?:ly)?|nice.to.have",
  "^\\W*(?:minor|trivial|suggestion|thought|style|praise|low|info|p[34])(?= ?[:,)\\]-]| (?:thing|point|suggestion|comment|badge|severity|priority))|(?:minor|small|tiny) (?:suggestion|remark|note|preference)s?",
  "follow[ -]?ups?|(?:in|for) (?:a |an |the )?(?:future|later|separate|another|subsequent|next)(?= (?:pr|change|patch|issue|release|time)|[,.]|$)|future (?:improvement|work|reference|enhancement)s?|next time|(?:^|, )(?:in|for) the future|going forward|out of scope for|at some point|down the (?:road|line)|post-merge|after (?:the )?merg\\w+",
  "up to you|your call|if you (?:want|like|prefer|wish|feel|(?:have to |need to )?re-?touch)|no strong (?:opinion|feeling|preference)s?|not feel strongly|(?:no|not a) big deal|either (?:way|is (?:fine|ok))|personal (?:preference|taste)|out of curiosity|just curious|(?:^|but |though )not (?:strictly )?(?:required|necessary)|not (?:required|necessary) for|no need to|can (?:wait|live with|be done later)|(?:we|i) can (?:\\w+ ){1,4}(?:later|afterwards)",
  "not (?:\\w+ ){0,3}(?:in|for|by|to) this (?:pr|patch|change)|(?:orthogonal|unrelated) to this|(?:separate|another|different|own|new) (?:issue|ticket)|bikeshed\\w*|not (?:\\w+ )?(?:insist|important|essential|crucial|urgent|a must|a requirement)|does not (?:really )?matter|just (?:a|an|my) (?:thought|idea|suggestion|opinion|note)|for (?:the record|posterity)|leave (?:it|this|that) (?:to you|as is|for)",
);

/** A failure that is not this change's. */
export const EXCUSE = phrases(
  "(?:unrelated(?<!(?:commit|changes?|file) (?:is|are|seems?|looks?) unrelated)(?! (?:change|file|commit|refactor|format))|spurious|flak(?:y|e|es|iness)|intermittent|transient|harmless|pre-?existing|false (?:positive|alarm)s?)",
  "ignore the (?:fail|red)\\w*|on (?:every|all|other) prs?|not something (?:this pr|you)|not (?:related|your fault|(?:caused|introduced) by)|nothing to do with|(?:fail\\w*|broken|red|happens) on (?:master|main|trunk) (?:too|as well)|(?:also|already) (?:fail\\w*|broken|red) on|infra(?:structure)? (?:issue|problem|failure)|known (?:issue|failure)|outage|nothing wrong with your|bors\\S* retry(?!-)|orthogonal|not (?:the|your) (?:code|change|pr)(?=\\W*$)|(?:problem|issue) with (?:travis|ci|the (?:runner|builder|bot))|not (?:look|seem|appear) (?:to be )?related|network (?:issue|error|failure)|(?:pass(?:es|ing)?|green) now",
);
