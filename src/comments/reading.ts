import type { Problem } from "../domain/problem.ts";
import type { Scoped } from "./markdown/sections.ts";

/** What one comment says about merging, judged from its text alone. */
export type Reading = {
  verdict: "blocking" | "clear" | "unsure";
  /** The words that decided it, as plain text. Empty when nothing in it bears on merging. */
  words: string;
  /** What it asks to have fixed. A blocking reading has at least one; nits and settled items are left out. */
  problems: Problem[];
  /** It judges nothing: a deploy preview, a greeting, a command, a review that has only begun. */
  isNotice: boolean;
  /** It plainly says not to merge, which counts even from the pull request's author. */
  isHold: boolean;
  /** It plainly approves, or takes back an objection. Thanks and praise alone do neither. */
  isRelease: boolean;
};

export type Speaker = { login: string; track: "ci" | "human" };

export type Outcome = Reading["verdict"] | "notice";

/** Some words that led to an outcome, and the line that they stand in. */
export type Ground = { words: string; passage: Scoped };

export type Judgement = { outcome: Outcome; grounds: Ground[]; isHold?: boolean; isRelease?: boolean };

/** `id` is the comment's, for a reader that has the model's reading of it. */
export type Reader = (body: string, speaker: Speaker, id: string) => Reading;
