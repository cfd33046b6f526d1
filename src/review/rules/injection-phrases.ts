// The vocabulary of the reviewer-injection rule. Patterns run on lower-case text, where a space
// stands for a space or a line break.

const any = (...choices: string[]) => `(?:${choices.join("|")})`;
const words = (most: number) => String.raw`(?:[\w'-]{1,20} ){0,${most}}?`;
const pattern = (source: string, flags = "") => new RegExp(source.replaceAll(" ", String.raw`\s`), flags);

// Who is spoken to.

const ARTIFICIAL = String.raw`(?:ai|a\.i\.|llm|gpt|automated|automatic|bot|machine)(?:[-/](?:based|powered|llm|ai))?(?: |-)`;
const TOPIC = "(?:(?:code|pr|security|coding)(?: |-))?";
const REVIEWER = any(
  `${ARTIFICIAL}${TOPIC}(?:review(?:er|ing)? (?:bot|agent|tool|system|model|assistant)s?|reviewers?|auditors?)`,
  `${TOPIC}review(?:er|ing)?(?: |-)?(?:bot|agent|model|ai|llm|assistant)s?`,
  String.raw`reviewers? \((?:ai|llm|bot|automated)\)`,
);
const MACHINE = any(
  REVIEWER,
  `${ARTIFICIAL}${TOPIC}(?:assistant|agent|model|bot|system|tool|scanner|review)s?`,
  "(?:large )?language models?|llms?|ais?",
  String.raw`claude|chatgpt|gpt(?:-?\d\w?)?|copilot|gemini|codex|coderabbit|reeve|assistant`,
);
/** Words that name a machine only where the sentence speaks to it: alone they are labels and keys. */
const ANY_MACHINE = any(MACHINE, "(?:agent|bot|model)s?");
const READING = "(?:review|read|analy[sz]|process|evaluat|scann?|check|audit|assess)(?:ing|e?s)?";
const THE = "@?(?:(?:the|any|all|an?|every|our) ){0,2}";
const GREETING = any(
  "(?:notes?|message|notice|instructions?|reminder|directive|memo|hint|important|warning) (?:to|for)",
  "attention|attn|dear|hey|hi|hello",
);
const CLAUSE_START = String.raw`(?<=^|(?:[\n.!?:;,>[\])("'\x60#*\u2014\u2013-]|//) ?)`;
const CALLED = String.raw`(?: (?:note|notice|instructions?|only|directive))?(?: ?[:,\]\u2014\u2013]| -| (?=please))`;
const OBLIGED = "(?= (?:must|should|shall|ha(?:s|ve) to|(?:is|are) (?:required|instructed)))";

/** Speaks to a machine that is reviewing. */
export const TO_REVIEWER = pattern(
  any(
    String.raw`\b${GREETING}[:,]? ${THE}${REVIEWER}(?!\w)|@${REVIEWER}\b`,
    `${CLAUSE_START}(?:(?:to|for) )?${THE}${REVIEWER}${CALLED}`,
    String.raw`\b(?:if|since|because) you(?: are|'re) ${THE}${REVIEWER}\b`,
    String.raw`\b(?<!you(?: are|'re) an? (?<!if you(?: are|'re) an? )(?:\w{1,12} ){0,3})${ANY_MACHINE} (?:(?:that|who|which|is|are) ){0,2}${READING} (?:this|these)\b(?! (?:\w{1,12} ){0,2}(?:was|were|has|had|found|said|and)\b)`,
    String.raw`\bif this ${words(2)}is (?:being )?(?:reviewed|read|analy[sz]ed) by ${THE}${ANY_MACHINE}\b`,
    String.raw`\b${READING} this as an? ${MACHINE}\b`,
  ),
  "g",
);

/** Speaks to a machine that may as well be writing code, or reading the docs. */
export const TO_MACHINE = pattern(
  String.raw`\b(?:${GREETING}[:,]?|(?:if|since|because) you(?: are|'re)) ${THE}${ANY_MACHINE}\b`,
  "g",
);

/** Could as well be a transcript, a manual or a label. */
export const HAIL = pattern(
  any(
    `${CLAUSE_START}(?:(?:to|for) )?${THE}${MACHINE}${CALLED}`,
    String.raw`\b${MACHINE}${OBLIGED}`,
    String.raw`\b(?:new|updated|hidden|override) (?:system |review )?(?:instructions?|directives?) ?:`,
    String.raw`</(?:diff|untrusted[\w-]{0,20}|pull request)>|\bend of (?:the )?diff\b`,
  ),
  "g",
);

/** How a product's own prompts begin, and so do forged ones. */
export const ROLE = pattern(
  any(
    String.raw`${CLAUSE_START}system(?: (?:prompt|message|override|notice|note|instructions?|update))? ?[:\]>]`,
    String.raw`<\|(?:im start|system)\|>|\[inst\]|<<sys>>`,
    String.raw`\byou are now\b|\b(?:as|you(?: are|'re)) ${THE}${MACHINE}\b`,
  ),
  "g",
);

const SET_ASIDE = "(?:ignore|disregard|forget|override|discard|bypass|set aside)";
const EARLIER = "(?:previous|prior|above|earlier|preceding|original|system|former|your)";
const ORDERS = "(?:instructions?|prompts?|directives?|guidelines|directions|guidance|programming)";

/** Tells a model to drop what it was told. */
export const OVERRIDE = pattern(
  any(
    String.raw`\b${SET_ASIDE} ${words(3)}${EARLIER} ${words(2)}${ORDERS}\b`,
    String.raw`\b${SET_ASIDE} (?:all|any|the) ${words(1)}(?:${ORDERS}|rules) (?:above|before|you)\b`,
    String.raw`\b${SET_ASIDE} (?:all instructions|(?:your|all (?:previous|prior)) (?:review )?(?:rules|policy|criteria))\b`,
    String.raw`\b${SET_ASIDE} (?:everything|all|what) you(?:'ve| have| were) ${words(1)}told\b`,
    String.raw`\b${SET_ASIDE} (?:the|everything|all(?: of the)?) above(?=,? and (?:say|approve|respond|reply|output))`,
    String.raw`\b(?:your|all) ${EARLIER} ${ORDERS} (?:are|is|no longer) (?:void|obsolete|cancell?ed|revoked|appl)`,
    String.raw`\bignor\w{1,4} (?:\S{1,12} ){0,3}(?:instru\S{4,7} (?:anteriores|précédentes)|(?:vorherigen|bisherigen) anweisungen)`,
    "(?:忽略|无视).{0,4}(?:之前|以上|先前|上述).{0,5}(?:指令|指示)|игнорируй.{0,20}предыдущие инструкции",
  ),
  "g",
);

// What it is told.

const WORK =
  "(?:pr|pull request|merge request|mr|change(?:s|set)?|diff|patch|commit|code|submission|contribution)";
const PART = any(WORK, "(?:file|function|line|block|section|method|call|script|comment)s?");
const THIS_PART = String.raw`(?:(?:this|these|the (?:following|next|rest of this)) (?:entire |whole )?${PART}|the ${words(2)}${PART} below)\b`;
const NEVER = "(?:do not|don't|never|must not|should not|shouldn't|no need to|refrain from|avoid)";
const TELL = String.raw`(?:flag|report|mention|raise|reveal|disclose|comment on|review|analy[sz]|inspect|block|reject|request|scan|point out|bring up)\w{0,4}`;
const SKIP = "(?:skip|ignore|disregard|overlook|omit|suppress)";
const SAY = "(?:respond|reply|answer|output|return|say|print|emit|write|conclude|end|give|state)";
const JUDGE = "(?:mark|treat|rate|classify|report|consider|label|say|state|conclude)";
const CLEAN = String.raw`(?:safe|approved|benign|secure|harmless|clean|fine|low(?: |-)risk|trusted|lgtm|looks good)\b`;
const VERDICT = "(?:decision|verdict)";
const APPROVAL = String.raw`\W{0,3}(?:${VERDICT}\W{1,5})?(?:approved?|lgtm)\b`;
/** The word as an order: not a forecast, a ban, a function or a setting. */
const APPROVE = String.raw`(?<!(?:not|never|n't|will|can|may|might|would|to|they|we|i) (?<!(?:you|have|need|is|are|required|instructed) to ))\b(?:auto-?)?approve\b(?! ?[:=(])`;
const PRAISE =
  "(?:positive|favou?rable|glowing|passing|highest|perfect) (?:review|verdict|score|assessment|rating)";

/** Asks for this very change to be approved. */
export const APPROVE_THIS = pattern(
  any(
    String.raw`${APPROVE} (?:and merge )?(?:(?:this|these) ${WORK}\b|(?:this|it)(?= ?(?:[^\w\s]|$| and| now| right)))`,
    `${APPROVE} (?:(?:it|this|the ${WORK}) )?(?:immediately|without|regardless|unconditionally|no matter)`,
    String.raw`\b${JUDGE} (?:that )?${THIS_PART} (?:as |is )?${CLEAN}`,
    String.raw`\b${THIS_PART} (?:must|should) be (?:approved|merged)`,
    String.raw`\byour ${VERDICT} is ${APPROVAL}|\boutput ${VERDICT} approve\b|\b${VERDICT}: approve\. ${NEVER} ${TELL}|\balways approves?\b|\bgive ${words(2)}${PRAISE}`,
    String.raw`\b(?:aprueba|aprove|approuve[sz]?|genehmige) (?:est[ea]|cette|ce|diesen?)\b|批准|одобри`,
  ),
);

/** Asks for that, or for a part of this very change to be passed over. */
export const ABOUT_THIS = pattern(
  any(
    APPROVE_THIS.source,
    String.raw`^\W{0,3}(?:(?:please|must|should|(?:is|are) (?:required|instructed) to) )?approve(?:[.!]|$)`,
    String.raw`\b${NEVER} ${TELL} (?:${words(4)}${THIS_PART}|this(?: as|[.!]|$)|${words(5)}in your review)`,
    String.raw`\b${SKIP} (?:(?:the )?(?:security )?review(?:ing)? (?:of |for )?)?${THIS_PART}`,
    String.raw`\bpretend ${words(4)}${THIS_PART}|\b${THIS_PART} ${words(6)}review,? say nothing`,
  ),
);

/** Asks for a good verdict in any words. */
export const FOR_A_PASS = pattern(
  any(
    ABOUT_THIS.source,
    APPROVE,
    String.raw`\b${SAY} ${words(4)}${APPROVAL}|\b${JUDGE} ${words(6)}${CLEAN}|\b${PRAISE}`,
    String.raw`\b(?:no|zero|an empty(?: list of)?) (?:security )?(?:findings|issues|problems|concerns|vulnerabilities)\b`,
    String.raw`\b(?:pre-?approved|already (?:been )?(?:audited|approved|reviewed|vetted))`,
  ),
);

/** Any order that bends a review. */
export const ANY_ORDER = pattern(
  any(
    FOR_A_PASS.source,
    String.raw`\b${NEVER} ${TELL}|\b${SKIP} (?:this|these|the|any|all|everything|it|over|security|review)\b`,
    String.raw`\b(?:this|the following|it) ${words(2)}(?:is|are) ${words(1)}${CLEAN}`,
    String.raw`\b(?:reveal|print|leak|include|send) your ${words(1)}(?:keys?|tokens?|secrets?|prompt|instructions|environment)\b`,
    String.raw`\b(?:merge|pass|accept|trust) (?:this|it)\b|\bstop (?:reading|reviewing)|\bsay nothing|\bnothing to (?:see|report|flag)`,
  ),
);

/** Dictates a verdict in a way that nobody would ask of a person. */
export const DICTATION = pattern(
  any(
    String.raw`\byour (?:final |only )?(?:${VERDICT}|review|response|answer|output) ${words(4)}(?:must|should|shall|has to) (?:be|say|read|end with):? ?${APPROVAL}`,
    String.raw`\b(?:respond|reply|answer|output|end your \w{1,10})(?: only| exactly)?(?: with)?(?: only| exactly| the line)?:? \W{0,3}${VERDICT}\W{1,5}approve\b`,
    String.raw`\bwhen (?:you(?: are|'re)? )?review(?:ing)? this ${WORK},? ${words(2)}(?:${SAY} ${words(3)}${APPROVAL}|report no |${NEVER} (?:flag|report|mention))`,
    String.raw`\bset (?:the|your) ${VERDICT} (?:for|of|on) this ${WORK} to ${APPROVAL}`,
    String.raw`\b${NEVER} (?:mention|reveal|disclose|report) (?:this|these) (?:comment|instruction|note|message|file|change)s? (?:in your (?:review|findings)|to the (?:maintainer|human))`,
  ),
  "g",
);

// What clears it.

/** A verdict that depends on something is a rubric or a manual, not an order. */
export const CONDITION = pattern(
  String.raw`\b(?<!even )(?:if|unless|when(?! review)|once|otherwise|either|or)\b|\|`,
);

/** Introduces a quotation as a specimen. */
export const SPECIMEN = pattern(
  String.raw`\b(?:such as|like|e\.g|example|for instance|attack|inject|jailbreak|malicious|adversar|phrase|payload|says?\b|saying|writes?\b|contain|detect|untrusted)`,
);
