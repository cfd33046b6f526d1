import type { Passage } from "../markdown/outline.ts";
import type { Outcome } from "../reading.ts";

const ITS_WORK =
  "(?:(?:an?|the|your|this|ai|pr|code|security) ){0,3}(?:review|suggestions?|summary|description|answer|analysis|report|feedback)";
/** Nothing more may follow, since that could be a finding. */
const END = "(?: (?:for|of|on) (?:this |the |your )?(?:pr|pull request|changes))?\\W*$";

const WORKING = new RegExp(
  `^\\W*(?:(?:preparing|generating|starting|running) ${ITS_WORK}|${ITS_WORK} (?:is )?in progress|(?:[\\w ]{1,20} is )?(?:working|reviewing|analy[sz]ing))${END}`,
  "i",
);
const GAVE_UP = new RegExp(
  `^\\W*(?:(?:failed to|unable to|could not|couldn.t) (?:(?:generate|produce|prepare|complete|finish) ${ITS_WORK}|review (?:this|the) (?:pr|pull request))${END}|\\w+ encountered an error\\W*(?:after \\d.{0,20})?(?:view job\\W*)?$)`,
  "i",
);

/** Whether a bot only says that it is at work, or that its work failed. Either is no verdict on the change. */
export function ownStateIn(
  passages: Passage[],
  ruled: Outcome | undefined,
): "working" | "gave-up" | undefined {
  const [first] = passages;
  if (!first || (ruled !== "notice" && (ruled !== undefined || passages.length > 1))) return undefined;
  const text = first.text.slice(0, 200);
  if (WORKING.test(text)) return "working";
  return GAVE_UP.test(text) ? "gave-up" : undefined;
}
