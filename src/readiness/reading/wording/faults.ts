// How a writer reports a fault. Patterns are in the spelling that `normalise` gives.
import { phrases } from "./phrases.ts";

const FAULT =
  "(?:issues?|bugs?|problems?|flaws?|errors?|defects?|concerns?|findings?|risks?|regressions?|gaps?|vulnerabilit(?:y|ies))";

/** Faults that block on their name alone. */
export const GRAVE = phrases(
  `(?:critical|serious|severe|major|significant|fatal|high[ -](?:severity|priority|risk)) (?:\\w+ ){0,2}${FAULT}(?! ?-?fix)`,
  "security (?:issues?|vulnerabilit(?:y|ies)|risks?|holes?|flaws?|bugs?|problems?)|(?:is|are) vulnerable",
  "(?:sql|command|shell|code) injection(?! (?:prevention|protection))|(?:xss|ssrf|csrf) vulnerabilit(?:y|ies)|path traversal(?! (?:prevention|protection))|remote code execution|use.after.free|double.free|buffer over(?:flow|run)",
  "memory leaks?|race conditions?|data (?:races?|loss|corruption)|deadlocks?|undefined behaviou?r|infinite (?:loop|recursion)",
  "(?:hard-?coded|leaked|exposed) (?:\\w+ )?(?:secrets?|credentials?|passwords?|keys?|tokens?)",
);

/** A severity written as a tag: "Critical:", "[P1]", "Severity: high". */
export const SEVERITY_TAG = phrases(
  "^\\W*(?:\\d+\\W+)?(?:critical|blocker|blocking|major|high|severe|p[01]|(?:potential |possible )?bug|(?:logic|syntax) error|error|required|security-(?:critical|high))(?: (?:badge|severity|priority|risk))?(?= ?[:\\])|(-]|$)",
  "(?:severity|priority)\\W{1,5}(?:critical|high|major|blocker|error|p[01])|(?<=[[(|¤] ?)(?:critical|high|major|blocker|p[01])(?: (?:badge|severity|priority))?(?= ?[\\])|]|$)",
  "[1-9]\\d* (?:critical|blocking|high)(?=[,.)]|$)",
);

const CHECK =
  "(?:tests?|specs?|suites?|builds?|checks?|ci|jobs?|tasks?|pipelines?|workflows?|runs?|lint(?:er|ing)?|compilation|deploy(?:ment)?s?|preview|gate|validation|verification|scan|travis|jenkins|tidy|type-?check\\w*)";

/** A failed check, or a branch that cannot merge. */
export const FAILURE = phrases(
  `${CHECK}(?: (?!(?:no|not|never|0|were|that|which|to|without|if|when)\\b)[\\w§#.[\\]-]+){0,4}\\W{1,5}(?:fail(?:s|ed|ing)|broken|red|errored|timed out|unsuccessful|unhappy|not pass(?:ing)?)|${CHECK} (?:fail|failures?)(?! (?:handling|message|is (?:#|the usual|known|expected)))`,
  `(?:fail(?:s|ed|ing)|broken|breaks?|broke) (?:the |\\w+ )?${CHECK}|fail(?:s|ed|ing)? to (?:build|compile|deploy|merge|pass)`,
  "[1-9]\\d* (?:new |lint\\w* |type )?(?:failed|failing|failures?|errors?|violations?|vulnerabilit(?:y|ies))|(?:failed|failures?|errors?|fail)\\W{1,4}[1-9]\\d*",
  "(?:merge|has|have|are|some|few|got) conflicts?|^(?:@\\S+ )?conflicts|conflicts? (?:with (?:the )?(?:target|base|master|main)|(?:that )?(?:needs?|must))|unmergeable|(?:needs?|requires?)[ -](?:a |an?other |to be |to )?rebased?|needs rebasing|in conflict",
  "(?:does|did|will|do) not (?:even )?(?:compile|build|pass)|no longer (?:compiles|builds)",
  "not (?:yet )?signed|(?:missing|lacks?|without) (?:a |the )?(?:dco |cla )?sign(?:ed)?-?off|(?:need|needs|have|ask that you(?: all)?|must|please) (?:to )?sign",
  "(?:performance|benchmark) (?:regressions?|alert)|regressions? (?:detected|found)|(?:is|are|falls?|dropped) below (?:the )?(?:\\S+ ){0,2}(?:threshold|minimum|target)|exceed(?:s|ed) (?:the )?(?:\\S+ ){0,2}(?:budget|threshold|size limit)|(?:threshold|minimum|requirements?) (?:is |was |are )?not met|not meet",
  "(?:title|commits?|messages?|description|branch(?: name)?|body) (?:\\w+ ){0,3}(?:do(?:es)? not (?:follow|match|conform|comply|contain|have|include|reference)|is (?:invalid|empty|too long)|(?:is|are) missing)|(?:has|have|contains?) no sign(?:ed)?-?off\\S*|unsigned commits?",
  "(?:title|description|message|files?) needs? (?:to be (?:adjusted|updated|changed|formatted)|(?:re)?formatting)",
  "(?:is|are) not (?:properly |correctly )?formatted|(?:formatt?(?:ing|er)|lint(?:ing|er)?|style|type|compil\\w+|syntax) (?:issues?|errors?|violations?|problems?) (?:were |was )?(?:found|detected)|(?:found|detected) (?:\\w+ ){0,2}(?:errors|violations|secrets|vulnerabilities|issues in your)|will degrade performance|(?:is|are) out of (?:date|sync)",
  `${CHECK} (?:is |are )?(?:complain\\w+|not happy)|(?:status|state|result|outcome|conclusion|plan)\\W{1,5}(?:failure|failed|error)`,
  "^\\W*(?:type|syntax|lint|compile|compilation|build) errors?(?= in | at |:)",
);

const HARM =
  "(?:break|crash|fail|panic|throw|leak|hang|overflow|underflow|corrupt|segfault|regress|deadlock|blow up|lose|overwrite)";

/** Behaviour that is plainly wrong. */
export const DEFECT = phrases(
  "(?:is|are|be|looks?|seems?|still|now|gets?|feels?) (?!\\w+thing)(?:\\w+ )?(?:wrong|incorrect|broken|buggy|unsafe|unsound|insecure|invalid|inverted|reversed|backwards|racy|missing|misleading|outdated|a (?:bug|mistake|regression|typo|problem|breaking change|bad idea)|off.by.one)",
  "^\\W*(?:wrong|incorrect|broken|missing|typo|unused|leftover)|(?:the|a|an|returns?) (?:wrong|incorrect)|incorrectly|wrongly",
  `(?:will|would|can|could|going to|still|now|to) (?:\\w+ly |also |then |now |still |just |always )?${HARM}`,
  "breaks|(?<!\\bi )broke|(?:is|are) (?:breaking|failing|crashing|leaking)|crashe[sd]|panics|segfaults|leaks|hangs|overflows|corrupts|regresse[sd]|fails|^failed|(?:this|it|that) failed|throws (?:an? )?(?:\\w*error|\\w*exception|§)",
  `(?:introduc|caus|creat|lead|result|trigger|produc)\\w* (?:to |in )?(?:an? )?(?:\\w+ ){0,2}(?:bugs?|regressions?|crash(?:es)?|\\w*errors?|\\w*exceptions?|failures?|panic|leak|problems|vulnerability)`,
  "(?:there is|there are|found|spotted|see|seeing|get|getting|got|hit|has|contains) (?:still )?(?:an? |some |this |the following |one |two |three |several |a few |[1-9]\\d* )(?:\\w+ )?(?:bugs?|regressions?|crash|failures?|\\w*errors?|\\w*exception|segfault|panic|typos?|race|leak|issues?|problems?)",
  "(?:does|do|will|would|did|is|are) not (?:\\w+ )?(?:work|working|handle|handled|fix|solve|correct|right|thread.safe|constant.time|safe|account for|match|exist|close|closed|defined)|not (?:been |yet )*(?:fixed|addressed|resolved)|not (?:look|seem) (?:right|correct)|no longer works|stopped working",
  "(?:is|are) never (?:\\w+ed|set|run|read)|silently (?:drop|ignor|swallow|discard|fail|los)\\w+|you (?:forgot|missed)|still (?:happens|occurs|reproduc\\w+|see|get)|null (?:pointer )?dereference",
  "(?:failures?|errors?) (?:\\w+ ){0,2}(?:legit\\w*|real|related|caused by)|not (?:look |seem )?spurious|(?:the|one|main|my) (?:issue|problem) (?:with [^.]{1,60} |here )?is",
  "no longer (?:opens|loads|runs|starts|shows|appears|renders|passes|responds|able)|(?:does|do|did|will) not (?:open|load|run|start|show|appear|render|trigger|exit|return|check|cover|apply|do what|seem to (?:work|build|compile|be))|(?:is|are) (?:not|never) (?:being )?(?:called|used|set|checked|validated|escaped|saniti[sz]ed|awaited|released|freed|initiali[sz]ed|imported|updated|covered|tested)",
  "(?:will|would) (?:\\w+ )?(?:raise|error|reject|never|always be|be (?:null|undefined|lost|ignored|skipped))|raises (?:an? )?\\w*error|out.of.bounds|division by zero|freezes|(?:allows|lets?|let us) (?:an? |any )?(?:attacker|unauth\\w+|anyone)|an attacker (?:can|could)|violates|contradicts|backwards?.incompatible|defeats the",
  "(?:this|it|that) (?:\\w+ )?(?:makes|is) (?:\\w+ ){0,4}(?:much|\\d+x|significantly|way) (?:slower|worse)|(?:can|could) still reproduce",
  "(?:legit\\w*|real|genuine|actual) (?:test |ci )?(?:failures?|problem|bug|regression)|(?:build|compil\\w+|link\\w*|test|lint|syntax) (?:errors?|warnings?|failures?) (?:on|in|with|when|here)|still (?:\\w+ ){0,3}(?:crash|errors?|failures?|bug|warnings?|problem)",
  `(?:does|will|would|could) not (?:this|that|it) (?:\\w+ )?${HARM}|you meant?(?= §| to)|(?:is|are|be) always (?:true|false|null|zero|empty)|(?:is|was) not (?:quite )?(?:enough|sufficient|bumped|updated|committed|included|testing|what)|(?:released|freed|called|closed|counted) twice`,
  "(?:introduces|opens|creates) (?:up )?an? (?:\\w+ ){0,2}(?:side.channel|hole|race|cycle|overflow)|has no effect|by (?:accident|mistake)|accidentally|passes (?:even )?without",
  "can not be right|misspel\\w+|bit-?rott?\\w*|(?:get|getting|see|seeing|emits|produces|triggers) (?:an? |some |new |this |these )(?:\\w+ )?warnings?|^s/[^/]+/[^/]*/?",
);

/** A compiler's or test runner's complaint, in pasted output. */
export const LOGGED_ERROR =
  /\berror(?:\[\w+\]| TS\d+)?:|\w(?:Error|Exception)\b:|^\W*FAIL(?:ED)?\b(?!: +0)|panicked at|^panic:|Segmentation fault|^Traceback|undefined reference|[Aa]ssertion .{0,100}failed/m;

/** Misgivings about the change, short of an objection. */
export const WORRY = phrases(
  "concern(?:s|ed)?|worr(?:y|ied|ies)|afraid|uneasy|nervous|uncomfortable|s[kc]eptical|doubts?|disagree|reservations?|hesitant|second thoughts|risky|dangerous|reconsider|rethink|premature",
  "not (?:\\w+ )?(?:convinced|comfortable|sold|a fan|happy|keen|like|agree|want)|not (?:\\w+ )?sure (?:about|this|that|we|it)|are (?:you|we) sure",
);

/** Tells of a fault that was, or that would be without the change. */
export const HISTORY = phrases(
  "(?:was|were|had been) (?:not |never )?(?:\\w+ing|broken|wrong|incorrect|due to|caused by|an? (?:bug|problem|issue))|used to|originally|turn(?:s|ed) out|back (?:then|when)|(?:years?|months?|weeks?|while) ago|(?:has|have) (?:always|long) been",
  "the (?:old|previous|original|underlying) (?:code|version|implementation|behaviou?r|logic|bug|issue|problem|test|pin)|root cause|the reason (?:is|was|why|for|that|i|we)|(?:that|which|this) is (?:why|how)|(?:needed|necessary|there) because|without (?:this|it|that|the (?:patch|fix|change))|before (?:this|the) (?:pr|change|patch|fix|commit)",
  "(?:on|in|with) (?:current |latest )?(?:master|main|trunk)|upstream (?:bug|issue)|(?:bug|issue|problem|crash|error) (?:described|reported|mentioned) in|i (?:did|wrote|chose|added|changed|kept|left|removed|used) (?:this|it|that)",
);

/** How reviewing bots spell out what a defect does. People use the same words to think aloud. */
export const CONSEQUENCE = phrases(
  "(?:caus(?:e|es|ing)|lead(?:s|ing)? to|result(?:s|ing)? in|produc(?:e|es|ing)) (?:\\S+ ){0,5}(?:incorrect|wrong|invalid|stale|corrupt\\w*|duplicate|crash\\w*|\\w*errors?|\\w*exceptions?|fail\\w*|lost|loss|leaks?|panics?|nan|runtime|inconsistent (?:state|data))",
  "(?:will|would) (?:not|never|always)|(?:is|are) (?:not defined|undefined|undeclared|unreachable|ignored|lost|overwritten|dropped|discarded|skipped)|(?:type|signature|argument|version) mismatch|syntax error|(?:can|could|may) (?:be (?:null|nil|none|undefined|bypassed|exploited)|throw|crash|panic|fail)|prevents? (?:\\S+ ){1,5}from (?:being|working|running|loading)|bypass(?:es|ing)|(?:never|no longer) [a-z]+(?:s|ed)|there is no §",
);
