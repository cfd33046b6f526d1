import type { Outcome } from "../reading.ts";

export type Rule = {
  /** Tried on each visible line, without emphasis or link targets. A badge reads as `[its label]`. */
  when: RegExp;
  is: Outcome;
  /** The line is only a severity tag, and the finding is the line after it. */
  isTag?: true;
  /** Tried on the comment's source instead, for what a bot states in an HTML comment, a link or a quote. */
  inSource?: true;
};

/** How one bot words its comments. To teach Reeve another bot, add one of these to a list in this folder. */
export type BotFormat = {
  /** In lower case, without `[bot]`. */
  logins: string[];
  /** Finds the bot's comments in their source when it posts as another account, such as github-actions. */
  signature?: RegExp;
  /** Where the bot is several tools or covers several projects, it matches the words that say which. */
  tools?: RegExp;
  /** The first rule that matches decides. With none, the comment is read as prose: a login alone decides nothing. */
  rules: Rule[];
};
