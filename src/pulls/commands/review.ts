import type { PullCommand } from "./command.ts";

export const review: PullCommand = {
  name: "review",
  usage: "[full]",
  keywords: ["full"],
  help: "Review a held pull request, or try a failed review again. `full` has the whole panel read all of it anew.",
  details:
    "Even `full` clears no objection to unchanged code. It also tries a failed reading of comments, or an unfinished proof, again.",
  isBound: true,
};
