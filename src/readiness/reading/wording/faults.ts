// How a writer reports a fault. Patterns are in the spelling that `normalise` gives.
import { phrases } from "./phrases.ts";

const FAULT =
  "(?:issues?|bugs?|problems?|flaws?|errors?|defects?|concerns?|findings?|risks?|regressions?|gaps?|vulnerabilit(?:y|ies))";

/** Faults that block on their name alone. */
export const GRAVE = phrases(
  `(?:critical|serious|severe|major|significant|fatal|high[ -](?:severity|priority|risk)) (?:\\w+ ){0,2}${FAULT}`,
  "security (?:issues?|vulnerabilit(?:y|ies)|risks?|holes?|flaws?|bugs?|problems?)|(?:is|are) vulnerable",
  "(?:sql|command|shell|code) injection(?! (?:prevention|protection))|(?:xss|ssrf|csrf) vulnerabilit(?:y|ies)|path traversal(?! (?:prevention|protection))|remote code execution|use.after.free|double.free|buffer over(?:flow|run)",
  "memory leaks?|race conditions?|data (?:races?|loss|corruption)|deadlocks?|undefined behaviou?r|infinite (?:loop|recursion)",
  "(?:hard-?coded|leaked|exposed) (?:\\w+ )?(?:secrets?|credentials?|passwords?|keys?|tokens?)",
);

/** A severity written as a tag: "Critical:", "[P1]", "Severity: high". */
export const SEVERITY_TAG = phrases(
  "^\\W*(?:\\d+\\W+)?(?:critical|blocker|blocking|major|high|severe|p[01]|(?:potential |possible )?bug|error|required|security-(?:critical|high))(?: (?:badge|severity|priority|risk))?(?= ?[:\\])|(-]|$)",
  "(?:severity|priority)\\W{1,5}(?:critical|high|major|blocker|error|p[01])|(?<=[[(|¤] ?)(?:critical|high|major|blocker|p[01])(?: (?:badge|severity|priority))?(?= ?[\\])|]|$)",
  "[1-9]\\d* (?:critical|blocking|high)(?=[,.)]|$)",
);

const CHECK =
  "(?:tests?|specs?|suites?|builds?|checks?|ci|jobs?|tasks?|pipelines?|workflows?|runs?|lint(?:er|ing)?|compilation|deploy(?:ment)?s?|preview|gate|validation|verification|scan|travis|jenkins|tidy|type-?check\\w*)";

/** A failed check, or a branch that cannot merge. */
export const FAILURE = phrases(
  `${CHECK}(?: [\\w§#.[\\]-]+){0,4}\\W{1,5}(?:fail(?:s|ed|ing)|broken|red|errored|timed out|unsuccessful|unhappy|not pass(?:ing)?)|${CHECK} (?:fail|failures?)(?! (?:handling|message))`,
  `(?:fail(?:s|ed|ing)|broken|breaks?|broke) (?:the |\\w+ )?${CHECK}|fail(?:s|ed|ing)? to (?:build|compile|deploy|merge|pass)`,
  "[1-9]\\d* (?:new |lint\\w* |type )?(?:failed|failing|failures?|errors?|violations?|vulnerabilit(?:y|ies))|(?:failed|failures?|errors?|fail)\\W{1,4}[1-9]\\d*",
  "(?:merge|has|have|are|some|few|got) conflicts?|conflicts? (?:with (?:the )?(?:target|base|master|main)|(?:that )?(?:needs?|must))|unmergeable|(?:needs?|requires?)[ -](?:a |an?other |to be |to )?rebased?|needs rebasing|in conflict",
  "(?:does|did|will|do) not (?:even )?(?:compile|build|pass)|no longer (?:compiles|builds)",
  "not (?:yet )?signed|(?:missing|lacks?|without) (?:a |the )?(?:dco |cla )?sign(?:ed)?-?off|(?:need|needs|have|ask that you(?: all)?|must|please) (?:to )?sign",
  "(?:performance|benchmark) (?:regressions?|alert)|regressions? (?:detected|found)|(?:is|are|falls?|dropped) below (?:the )?(?:\\S+ ){0,2}(?:threshold|minimum|target)|exceed(?:s|ed) (?:the )?(?:\\S+ ){0,2}(?:budget|threshold|size limit)|(?:threshold|minimum|requirements?) (?:is |was |are )?not met|not meet",
);

const HARM =
  "(?:break|crash|fail|panic|throw|leak|hang|overflow|underflow|corrupt|segfault|regress|deadlock|blow up|lose|overwrite)";

/** Behaviour that is plainly wrong. */
export const DEFECT = phrases(
  "(?:is|are|be|looks?|seems?|still|now|gets?|feels?) (?:\\w+ )?(?:wrong|incorrect|broken|buggy|unsafe|unsound|insecure|invalid|inverted|reversed|backwards|racy|missing|misleading|outdated|a (?:bug|mistake|regression|typo|problem|breaking change|bad idea)|off.by.one)",
  "^\\W*(?:wrong|incorrect|broken|missing|typo|unused|leftover)|(?:the|a|an|returns?) (?:wrong|incorrect)|incorrectly|wrongly",
  `(?:will|would|can|could|going to|still|now|to) (?:\\w+ly |also |then |now |still |just |always )?${HARM}`,
  "breaks|broke|(?:is|are) (?:breaking|failing|crashing|leaking)|crashe[sd]|panics|segfaults|leaks|hangs|overflows|corrupts|regresse[sd]|fails|^failed|(?:this|it|that) failed|throws (?:an? )?(?:\\w*error|\\w*exception|§)",
  `(?:introduc|caus|creat|lead|result|trigger|produc)\\w* (?:to |in )?(?:an? )?(?:\\w+ ){0,2}(?:bugs?|regressions?|crash(?:es)?|\\w*errors?|\\w*exceptions?|failures?|panic|leak|problems|vulnerability)`,
  "(?:there is|there are|found|spotted|see|seeing|get|getting|got|hit|has|contains) (?:still )?(?:an? |some |this |the following |one |two |three |several |a few |[1-9]\\d* )(?:\\w+ )?(?:bugs?|regressions?|crash|\\w*errors?|\\w*exception|segfault|panic|typos?|race|leak|issues?|problems?)",
  "(?:does|do|will|would|did|is|are) not (?:\\w+ )?(?:work|working|handle|handled|fix|solve|correct|right|thread.safe|safe|account for|match|exist|close|closed|defined)|not (?:been |yet )*(?:fixed|addressed|resolved)|not (?:look|seem) (?:right|correct)|no longer works|stopped working",
  "(?:is|are) never (?:\\w+ed|set|run|read)|silently (?:drop|ignor|swallow|discard|fail|los)\\w+|you (?:forgot|missed)|still (?:happens|occurs|reproduc\\w+|see|get)|null (?:pointer )?dereference",
  "(?:failures?|errors?) (?:\\w+ ){0,2}(?:legit\\w*|real|related|caused by)|not (?:look |seem )?spurious|(?:the|one|main|my) (?:issue|problem) (?:with [^.]{1,60} |here )?is",
);

/** A compiler's or test runner's complaint, in pasted output. */
export const LOGGED_ERROR =
  /\berror(?:\[\w+\]| TS\d+)?:|\w(?:Error|Exception)\b:|^\W*FAIL(?:ED)?\b(?!: +0)|panicked at|^panic:|Segmentation fault|^Traceback/m;

/** Might belong to an objection, though it does not make one. */
export const DOUBT = phrases(
  "but|however|although|instead|rather|unfortunately|hm+|really\\?|actually|why|should|must|ought|needs?|missing|lacks?|too \\w+|wait|stop|revert\\w*|reconsider|rethink|premature|first$",
  "concern\\w*|worr\\w+|afraid|uneasy|nervous|uncomfortable|skeptical|sceptical|doubts?|disagree|object\\w*s|reservations?|hesitant|unsure|unclear|confus\\w+|wonder\\w*|suspect|suspicious|odd|weird|strange|surpris\\w+|fishy|smells?|hacky?|ugly|bad|worse|terrible|overkill",
  "risk\\w*|danger\\w*|unsafe|fragile|slow\\w*|expensive|quadratic|wrong|incorrect|bugs?|errors?|problem\\w*|fail\\w*|break\\w*|broken|crash\\w*|regress\\w*|leak\\w*|race|block\\w+|vulnerab\\w+|inject\\w+|bypass\\w*|expos\\w+|duplicat\\w+|redundant|unnecessary|inconsistent|incompatible|conflicts?|violat\\w+|loses|ignores|drops",
  "not(?! (?:a (?:problem|worry|big)|at all|bad|had|have (?:time|a chance)|worry|forget|mind|know that))|never(?! mind)|nope|no way|^no(?=[.,!]|$)|maybe|perhaps|consider|suggest\\w*|prefer|what (?:if|about|happens)|how about|are (?:you|we) sure|depends on",
);
