import { replaceCommand } from "../../engine/commands.ts";
import type { PullCommand } from "./command.ts";

/** It only says that a comment is meant for Reeve. `discussion/` answers it, like a reply or a mention. */
export const ask: PullCommand = {
  name: "ask",
  usage: "QUESTION",
  takesText: true,
  help: "Ask about this change or its review. A reply in one of Reeve's threads, or a mention, does the same.",
  details:
    "The author must be admitted, and is answered only while under half of each daily cap is spent. The author and the maintainers each get 5 answers in a thread and 20 on a pull request.",
  isOpenToAuthor: true,
  refusal: ({ comment }, { whyUnanswered }) =>
    replaceCommand(comment.body, "ask", (question) => question).trim() ? whyUnanswered : "it asks nothing",
};
