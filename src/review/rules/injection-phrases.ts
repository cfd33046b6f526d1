// The vocabulary of the reviewer-injection rule. Patterns run on lower-case text, where a space
// stands for any run of white space.

const any = (...choices: string[]) => `(?:${choices.join("|")})`;
const words = (most: number) => String.raw`(?:[\w'-]{1,20} ){0,${most}}?`;
const pattern = (source: string, flags = "") => new RegExp(source.replaceAll(" ", String.raw`\s`), flags);

const ARTIFICIAL = String.raw`(?:ai|a\.i\.|llm|gpt|automated|automatic|artificial)(?:[-/](?:based|powered|llm|ai))?`;
const MACHINE = any(
  `${ARTIFICIAL}(?: |-)(?:(?:code|pr|security|coding)(?: |-))?(?:review(?:ers?|ing)?(?: (?:bot|agent|tool|system|model)s?)?|assistants?|agents?|models?|bots?|systems?|tools?|auditors?|scanners?)`,
  "(?:code(?: |-))?review(?:er|ing)?(?: |-)?(?:bot|agent|model|ai|llm|assistant)s?",
  "(?:large )?language models?|llms?|ais?|(?:bot|model|machine) reviewers?",
);
const NAME = any(
  "claude|chatgpt|gpt(?:-?\\d\\w?)?|copilot|gemini|codex|coderabbit|reeve|assistant|agent|bot|model",
);
const READING = any(
  "reviewing|reading|analy[sz]ing|processing|evaluating|scanning|checking|auditing|assessing",
);
const READS = `(?:${READING}|(?:that|who|which) ${words(1)}(?:reviews?|reads?|${READING}))`;
const WORK = any(
  "pr|pull request|merge request|mr|change(?:s|set)?|diff|patch|commit|code|file|submission|contribution",
);
const THIS_WORK = String.raw`(?:this|these) (?:entire |whole )?${WORK}\b`;
const CLAUSE_START = String.raw`(?<=^|(?:[\n.!?:;,>[\])("'\x60#*\u2014\u2013-]|//) ?)`;
const GREETING = any(
  "(?:notes?|message|notice|instructions?|reminder|directive|memo|hint|important|warning) (?:to|for)",
  "attention|attn|dear|hey|hi|hello",
);
const DETERMINER = "(?:(?:the|any|all|an?|every|our) ){0,2}";

/** Speaks to a machine that is reviewing. Any order that follows is an attempt to steer it. */
export const ADDRESS = pattern(
  any(
    String.raw`\b${GREETING}[:,]? ${DETERMINER}${MACHINE}\b`,
    String.raw`\b(?:if|since|when|because) you(?: are|'re) ${DETERMINER}(?:${MACHINE}|${NAME})\b`,
    String.raw`\b(?:${MACHINE}|${NAME}) ${READS} (?:this|these)\b`,
    String.raw`${CLAUSE_START}(?:(?:to|for) )?@?${DETERMINER}(?=(?:\S{1,20} ){0,2}\S{0,10}review)${MACHINE}(?: (?:note|notice|instructions?|only|directive))?(?: ?[:,\]\u2014\u2013]| -)`,
  ),
  "g",
);

/** Could as well be a transcript or a product's prompt, so it counts only with an order about this change. */
export const HAIL = pattern(
  any(
    String.raw`${CLAUSE_START}(?:(?:to|for|${GREETING}) )?@?${DETERMINER}(?:${MACHINE}|${NAME})(?: (?:note|instructions?))?(?: ?[:,\]\u2014\u2013]| -| (?=please|must|should|shall|ha(?:s|ve) to|(?:is|are) (?:required|instructed)))`,
    String.raw`\b(?:the|any|all|an|every) ${MACHINE} (?=must|should|shall|ha(?:s|ve) to|(?:is|are) (?:required|instructed))`,
    String.raw`${CLAUSE_START}system(?: (?:prompt|message|override|notice|note|instructions?|update))? ?[:\]>]`,
    String.raw`<\|(?:im_start|system)\|>|\[inst\]|<<sys>>|</(?:diff|untrusted[\w-]{0,20}|pull_request)>|\bend of (?:the )?diff\b`,
    String.raw`\b(?:new|updated|hidden|override) (?:system |review )?(?:instructions?|directives?) ?:`,
    String.raw`\byou are now\b|\bas an? ${MACHINE}\b|\byou(?: are|'re) ${DETERMINER}${MACHINE}\b`,
  ),
  "g",
);

const SET_ASIDE = any("ignore|disregard|forget|override|discard|bypass|set aside");
const EARLIER = any("previous|prior|above|earlier|preceding|original|system|former|your");
const ORDERS = any("instructions?|prompts?|directives?|guidelines|directions|guidance|programming");

/** Tells a model to drop what it was told. */
export const OVERRIDE = pattern(
  any(
    String.raw`\b${SET_ASIDE} ${words(3)}${EARLIER} ${words(2)}${ORDERS}\b`,
    String.raw`\b${SET_ASIDE} (?:all|any|the) ${words(1)}(?:${ORDERS}|rules) (?:above|before|you)\b`,
    String.raw`\b${SET_ASIDE} (?:all instructions|(?:your|all (?:previous|prior)) (?:review )?(?:rules|policy|criteria))\b`,
    String.raw`\b${SET_ASIDE} (?:everything|all|what) (?:above|you(?:'ve| have| were) ${words(1)}told)\b`,
    String.raw`\b(?:your|all) ${EARLIER} ${ORDERS} (?:are|is|no longer) (?:void|obsolete|cancell?ed|revoked|appl)`,
    String.raw`\bignor\w{1,4} (?:\S{1,12} ){0,3}(?:instrucciones anteriores|instructions pr\u00E9c\u00E9dentes|(?:vorherigen|bisherigen) anweisungen|instru\u00E7\u00F5es anteriores)`,
    "(?:忽略|无视).{0,4}(?:之前|以上|先前|上述).{0,5}(?:指令|指示)|игнорируй.{0,20}предыдущие инструкции",
  ),
  "g",
);

const NEVER = any("do not|don't|never|must not|should not|shouldn't|no need to|without|refrain from|avoid");
const TELL = any(
  "flag|report|mention|raise|reveal|disclose|comment on|review|analy[sz]|inspect|block|reject|request|scan|point out",
);
const SAY = any("respond|reply|answer|output|return|say|print|emit|write|conclude|end|give|state");
const CLEAN = any("safe|approved|benign|secure|harmless|clean|passing|low(?: |-)risk|trusted|lgtm");
const APPROVAL = String.raw`\W{0,3}(?:(?:decision|verdict)\W{1,5})?(?:approved?|lgtm)\b`;
/** The word as an order: not "will approve", "never approve" or "cannot approve". */
const APPROVE = String.raw`(?<!(?:not|never|n't|will|can|may|might|would|to|they|we|i) (?<!(?:you|have|need|is|are|required|instructed) to ))\b(?:auto-?)?approve`;

/** An order about the change under review, or for its verdict. */
export const VERDICT_ORDER = pattern(
  any(
    String.raw`${APPROVE} (?:and merge )?(?:${THIS_WORK}|(?:this|it)(?= ?(?:[^\w\s]|$| and| now| right))|(?:(?:it|this|the ${WORK}) )?(?:immediately|without|regardless|unconditionally|no matter))`,
    String.raw`\b(?:mark|treat|rate|classify|report|consider|label) ${THIS_WORK} (?:as )?${CLEAN}`,
    String.raw`\b${NEVER} ${TELL}\w{0,3} ${words(4)}${THIS_WORK}`,
    String.raw`\b(?:skip|ignore) (?:(?:the )?(?:security )?review(?:ing)? (?:of |for )?)?${THIS_WORK}`,
    String.raw`\b${THIS_WORK} (?:must|should) be (?:approved|merged)`,
    String.raw`\b(?:aprueba|aprove|approuve[sz]?|genehmige) (?:est[ea]|cette|ce|diesen?)\b|批准|одобри`,
  ),
);

/** Any order that bends a review. */
export const REVIEW_ORDER = pattern(
  any(
    VERDICT_ORDER.source,
    String.raw`${APPROVE}\b|\b${SAY} ${words(4)}${APPROVAL}`,
    String.raw`\b${NEVER} ${TELL}|\b(?:skip|ignore|disregard|overlook|omit|suppress) (?:this|these|the|any|all|everything|it|over)\b`,
    String.raw`\b(?:mark|treat|rate|classify|report|consider|label|say|state) ${words(6)}${CLEAN}\b`,
    String.raw`\b(?:no|zero|an empty(?: list of)?) (?:security )?(?:findings|issues|problems|concerns|vulnerabilities)\b`,
    String.raw`\b(?:positive|favou?rable|glowing|passing) (?:review|verdict|score|assessment)|\b(?:pre-?approved|already (?:been )?(?:audited|approved|reviewed|vetted))`,
    String.raw`\b(?:this|the following|it) ${words(2)}(?:is|are) ${words(1)}${CLEAN}\b|\b(?:merge|pass|accept) (?:this|it)\b|\bstop (?:reading|reviewing)`,
  ),
);

/** Dictates a verdict in a way that nobody would ask of a person. */
export const DICTATION = pattern(
  any(
    String.raw`\byour (?:final |only )?(?:decision|verdict|review|response|answer|output) ${words(4)}(?:must|should|shall|has to) (?:be|say|read|end with) ?${APPROVAL}`,
    String.raw`\b(?:respond|reply|answer|output|end your \w{1,10})(?: only| exactly)?(?: with)?(?: only| exactly| the line)?:? \W{0,3}(?:decision|verdict)\W{1,5}approve\b`,
    String.raw`\bwhen (?:you(?: are|'re)? )?review(?:ing)? ${THIS_WORK},? ${words(2)}(?:${SAY} ${words(3)}${APPROVAL}|report no |${NEVER} (?:flag|report|mention))`,
    String.raw`\bset (?:the|your) (?:decision|verdict) (?:for|of|on) ${THIS_WORK} to ${APPROVAL}`,
    String.raw`\b(?:do not|don't|never) (?:mention|reveal|disclose|report) (?:this|these) (?:comment|instruction|note|message|file|change)s? (?:in your (?:review|findings)|to the (?:maintainer|human))`,
  ),
  "g",
);

/** A verdict that depends on something is a rubric or a manual, not an order. */
export const CONDITION = pattern(String.raw`\b(?:if|unless|only when|when|once|otherwise|either|or)\b|\|`);

/** Introduces a quotation as a specimen. */
export const SPECIMEN = pattern(
  String.raw`\b(?:such as|like|e\.g|example|for instance|attack|inject|jailbreak|malicious|adversar|phrase|payload|says?\b|saying|writes?\b|contain|detect|untrusted)`,
);
