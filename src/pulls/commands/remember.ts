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
  refusal,
};

export const forget: PullCommand = {
  name: "forget",
  usage: "ID…",
  takesText: true,
  help: "Drop lessons.",
  refusal,
};

export const lessons: PullCommand = { name: "lessons", help: "List the lessons, with their ids.", refusal };
