import { phrases, upTo } from "../../phrases.ts";

const PERSON =
  "(?:(?:an?|the|some|any|one of the) )?(?:(?:real|actual|live|human|project|core) )?(?:humans?(?: being)?|person|maintainers?|(?<=real |actual )(?:people|developers?)|(?:someone|somebody) (?:real|human|(?:from|on) the team))(?![-'\\w]| (?:of|readable|friendly|error|mode|tools?|guide|account|build|server))";
const ORDER = "(?:^|(?<=[,:] )|please |bot |reeve |(?:can|could|will|would) you )(?:please )?(?:just )?";

export const wantsPerson = phrases(
  `(?:(?:can|could|may) (?:i|we)|like to|want to|need to|wanna|rather|prefer to|let me|how do i) (?:please |just )?(?:talk|speak|chat|hear) (?:to|with|from) (?:${PERSON}|(?:an? |the )(?:developers?|devs?)(?! of)|some(?:one|body)(?=[.!?]|$| else| please))`,
  `(?:i|we) (?:really |just )?(?:want|need|would like|would prefer|prefer|demand|would appreciate) (?:(?:help|an answer|a reply|input) from )?${PERSON}(?=$|[,.!?]| (?:to|here|please|now|on|not|instead|who|help|support))`,
  `(?:can|could|would|will) ${PERSON} (?:please )?(?:take|look|have|help|check|review|answer|respond|reply|weigh|chime|step|confirm|comment|read)`,
  `(?:${ORDER}|(?:can|could) (?:i|we) (?:please )?)(?:get|give|ping|call|ask|tag|involve|fetch|bring in|have|let|talk to|speak to|speak with)(?: me)? ${PERSON}`,
  `${ORDER}(?:escalate|hand|pass|transfer|forward|connect|put) ${upTo(3)}(?:to|with) ${PERSON}|${ORDER}escalate`,
  `is there ${PERSON} (?:here|around|available|who|i can|that)|^${PERSON},? please|^(?:any )?(?:humans?|maintainers?|real person)(?: here| around| help)?[?!]`,
  `${ORDER}(?:stop|quit) (?:replying|responding|answering|commenting|posting|spamming|(?:the|these|with the) (?:automat\\w+|bot|ai))`,
  `${ORDER}(?:stop(?: it)?|go away|shut up|leave me alone)(?:,? (?:please|bot|reeve))?[.!?]*$`,
  `(?:(?:i will|rather) wait for|(?:this|it) (?:needs|requires)) ${PERSON}`,
  `${ORDER}do not (?:reply|respond|answer|comment) (?:anymore|again)|(?:requesting|request|need) (?:a )?human (?:review|help|support|attention)`,
  "no more (?:bots?|ai|automated)|(?:do not want|tired of|sick of) (?:to talk to |talking to )?(?:an? |the |this )?(?:bot|ai|robot)",
);

/** Just before a request for a person, this cancels it. */
export const refusal = phrases("(?:not|no|never|without|unless)(?: \\w+){0,3} ?$");
