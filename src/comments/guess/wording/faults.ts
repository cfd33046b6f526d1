// How a writer reports a fault.
import { anyOf } from "../../phrases.ts";

const CHECK = "(?:tests?|builds?|checks?|ci|jobs?|tasks?|lint|deploy\\w*|preview|pipeline|plan|travis)";

/** What a bot, too, means in earnest. */
export const FAILURE = anyOf(
  `${CHECK} (?:\\S+ ){0,3}(?:fail(?:s|ed|ing)?|red|broken)|fail(?:s|ed|ing) (?:to )?(?:compile|${CHECK})|^\\W*failed|[1-9]\\d* (?:failed|failing|errors?|vulnerabilit\\w+)|(?:failed|errors?)\\W*: [1-9]\\d*`,
  "(?:merge|has|have) conflicts?|conflicts with|needs? (?:a )?rebase|rebase needed|(?:does|do|did) not (?:compile|build|pass|follow|meet)|not (?:signed|formatted)|no signed-off-by",
  "(?:please|must|needs? to) (?:fix|address|resolve|sign|rebase|update|add|be (?:adjusted|updated|changed))|(?:type|syntax|lint) errors?",
  "(?:critical|serious|security) (?:\\w+ )?(?:issues?|bugs?|problems?|vulnerabilit\\w+)|(?:sql|command) injection|memory leak|race condition|data loss",
  "^\\W*(?:critical|major|high|bug|error|p[01])(?=:|\\])|(?:will|would) (?:crash|fail|break|panic|throw|raise|leak)|performance regression|degrade performance",
  "severity\\W+(?:critical|high)|(?:is|are) below (?:the )?(?:threshold|minimum)",
);

const HARM =
  "(?:break|crash|fail|panic|throw|leak|hang|overflow|underflow|corrupt|segfault|regress|deadlock|blow up|lose|overwrite)";

/** Behaviour that is plainly wrong. */
export const DEFECT = anyOf(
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

/** How reviewing bots spell out what a defect does. People use the same words to think aloud. */
export const CONSEQUENCE = anyOf(
  "(?:caus(?:e|es|ing)|lead(?:s|ing)? to|result(?:s|ing)? in|produc(?:e|es|ing)) (?:\\S+ ){0,5}(?:incorrect|wrong|invalid|stale|corrupt\\w*|duplicate|crash\\w*|\\w*errors?|\\w*exceptions?|fail\\w*|lost|loss|leaks?|panics?|nan|runtime|inconsistent (?:state|data))",
  "(?:will|would) (?:not|never|always)|(?:is|are) (?:not defined|undefined|undeclared|unreachable|ignored|lost|overwritten|dropped|discarded|skipped)|(?:type|signature|argument|version) mismatch|syntax error|(?:can|could|may) (?:be (?:null|nil|none|undefined|bypassed|exploited)|throw|crash|panic|fail)|prevents? (?:\\S+ ){1,5}from (?:being|working|running|loading)|bypass(?:es|ing)|(?:never|no longer) [a-z]+(?:s|ed)|there is no §",
);

/** A compiler's or a test runner's complaint, in pasted output. */
export const LOGGED_ERROR =
  /\berror(?:\[\w+\]| TS\d+)?:|\w(?:Error|Exception):|^FAIL\b|panicked at|^Traceback/;
