// How any bot words a comment that judges nothing. Patterns are in the spelling that `normalise` gives.
import { phrases } from "./phrases.ts";

export const NOTICE = phrases(
  "welcome(?= ?[,!@]| to)|(?:thanks|thank you) for (?:the pr|opening|submitting|creating|your (?:first |\\w+ )?(?:pr|contribution|submission|interest))|first (?:pr|contribution|time contribut\\w+)|reporting for duty",
  "(?:marked|labell?ed) as stale|(?:is|been) (?:stale|inactive)|no (?:recent )?activity|automatically (?:locked|closed|marked)",
  "(?:reached|exceeded|hit) (?:\\w+ ){0,4}(?:limits?|quota)|(?:rate|usage|review) limit (?:exceeded|reached)|out of credits|trial (?:has )?(?:expire[sd]|ended)|too (?:big|large) (?:for|to review)",
  "review (?:was |is |has been )?(?:skipped|paused|in progress|started|triggered|queued)|skipp(?:ed|ing) (?:the )?review|(?:is|am|currently) (?:now )?(?:reviewing|analy[sz]ing|processing|working)|starting (?:the |my |a )?review|(?:build|tests?|ci|job|pipeline|run) (?:has |is |are )?(?:started|queued|running|triggered|in progress)",
  "deploy(?:ment)? preview|preview (?:url|deployment|environment|link|is|ready|available|deployed|for)|(?:docs|documentation|pr) preview|(?:successfully |been )deployed|deployed to|deploy(?:ment)? (?:is )?(?:ready|successful|complete)",
  "changeset (?:detected|found)|(?:assigned|requested a review from|added the label)|included in (?:version|release)",
);

/** A comment that has these reports a result, whatever else it says. */
export const RESULT = phrases(
  "pass(?:ed|es)|coverage|quality gate|no (?:\\w+ )?(?:issues|problems|conflicts)|sign(?:ed|ing) (?:the|our)|resolved",
);
