// These are carried out and answered by src/lessons, which does so on issues and ended pull requests too.
import { isRecent } from "../../lessons/orders.ts";
import type { PullCommand } from "./command.ts";

const refusal: PullCommand["refusal"] = ({ comment }, { now }) =>
  now && !isRecent(comment.createdAt, now) ? "it is more than a day old; repeat it" : undefined;

export const remember: PullCommand = {
  name: "remember",
  usage: "[in PATHS:] TEXT",
  takesText: true,
  help: "Keep a lesson for later reviews, of every change or only of those to some paths.",
  details:
    "A repository keeps 200 lessons of up to 1,000 characters, and a review gets those that fit in 6,000. A name with no slash matches at any depth; put one with no `/` or `*` in backticks.",
  refusal,
};

export const forget: PullCommand = {
  name: "forget",
  usage: "ID…",
  takesText: true,
  help: "Drop lessons.",
  details: "Editing or deleting the comment that taught a lesson does not drop it.",
  refusal,
};

export const lessons: PullCommand = {
  name: "lessons",
  help: "List the lessons, with their ids.",
  details: "Like `remember` and `forget`, it also works after the pull request has ended.",
  refusal,
};
