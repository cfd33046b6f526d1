// The commonest ways to say where one stands on a merge.
import { anyOf } from "../../phrases.ts";

export const HOLD = anyOf(
  "(?:do|should|must|can|let us) not (?:be )?(?:merged?|land)(?! (?:the|these|those|two|them|§)(?! pr\\b))",
  "hold off|on hold|(?<!my )nack|^/hold(?! cancel)|r-",
);
export const HOLD_IN_OTHER_LANGUAGES =
  /マージしないで|(?:不要|请勿|先别)合并|(?:머지|병합)하지 ?마|не мерж|nicht mergen|ne pas fusionner|no fusionar/;

/** A verdict against, or a condition of merging. Nothing else in the comment outweighs it. */
export const DEMAND = anyOf(
  "(?<!your |the )request(?:ing|ed)? changes|changes (?:are )?(?:requested|required)|needs (?:more )?work|not (?:yet |quite )?ready|not comfortable merging",
  "(?:can|will) not (?:accept|approve|merge|ship)|i am against|(?:going to|will) close this|(?:to|as) (?:a )?draft|^-1",
  "(?<!\\bi \\w+ed it )(?:before|prior to) (?:\\w+ ){0,3}(?:merg|approv|land|accept)\\w*|(?:should|let us|need to) wait",
  "must (?:be )?(?:fix|address|resolv)\\w*|blockers?|blocking(?=:|\\)| issues?)|^blocked (?:on|by)",
);
export const DEMAND_IN_OTHER_LANGUAGES =
  /(?:修正|追加|削除|変更)してください|请(?:修复|修改|添加|删除)|再合并|(?:수정|추가|삭제)해 ?주세요|исправьте|vor dem merge|avant de fusionner/;

export const APPROVAL = anyOf(
  "(?<!concept |an )(?:lgtm|(?:re-?|ut|t|cr)?ack)|r\\+|r=\\S+|ship it|^\\W*approved?|(?:verdict|decision)\\W+approved?|^/(?:reeve )?unhold|^/hold cancel",
  "(?<=^|[,!] |\\b(?:this|it|all|everything|otherwise) )looks (?:good|great|fine)|(?:ready|good|ok|free|happy) to (?:merge|go)|going to merge|we can merge",
  "my (?:concerns?|objections?) (?:is|are) (?:addressed|resolved)|i withdraw|no (?:more |further )?objections?",
);
/** Beside an approval, it leaves something to be done first. */
export const PROVISO = anyOf(
  "once(?! (?:the )?(?:ci|tests? pass|again))|(?<=(?:me|lgtm) )after|then (?:i|we)|modulo|provided|apart from|except for|with (?:a test|(?:\\w+ ){1,3}(?:fixed|addressed))",
);

/** Says of the whole comment that nothing in it blocks. */
export const WAIVER = anyOf(
  "(?:nothing|none|no|not|non)[ -](?:\\w+ ){0,3}block\\w*|not hold (?:up|off)|feel free to ignore|(?:fine|ok) (?:as is|for now)",
  "no changes? (?:is |are )?(?:needed|required)|^never ?mind|^merged(?=[.,!])",
);
/** Leaves its paragraph to the author's choice. */
export const OPTIONAL = anyOf(
  "nit(?:s|pick\\w*)?|^\\W*(?:optional|minor)|nice to have|up to you|your call|if you (?:want|like|prefer)|not (?:required|necessary)|curious|curiosity",
  "follow[ -]?ups?|(?:in|for) the future|next time|(?:separate|another|later|future) (?:pr|issue)|not in this pr",
);
/** A failure that is not this change's. */
export const EXCUSE = anyOf(
  "unrelated|not related|spurious|flak[ey]\\w*|intermittent|pre-?existing|false positive|ignore the|bors\\W+retry(?!-)",
);
/** Backs the change, short of approving it. */
export const SUPPORT = anyOf(
  "concept ack|^\\+1|works for me|(?:sounds|seems) (?:good|fine|reasonable)|i (?:like|love) (?:this|it)",
);
/** Tells of a fault that is gone, or that the change mends. */
export const REPAIR = anyOf(
  "fix(?:es|ed|ing)|(?:re)?solve[sd]|address(?:es|ed)|prevents?(?! \\S+ from)|catch|gone",
  "without this|before this|used to|previous(?:ly)?|(?:was|were) \\w+ing|on (?:master|main)",
);
export const COURTESY = anyOf(
  "thanks?|thx|nice|great|good|awesome|love|works|fine|agreed|cc|sorry|merged|added|pushed|passed|^/\\w+",
);

/** How any bot opens a comment that judges nothing. */
export const NOTICE = anyOf(
  "welcome|thank(?:s| you) for (?:the pr|opening|your)|stale|(?:rate|usage) limits?|quota|review skipped|in progress|preview|deployed",
);

/** Thinking aloud. */
export const HEDGE = anyOf(
  "maybe|perhaps|might|i wonder|wondering|not sure|ideally|in theory|i guess|personally",
);
