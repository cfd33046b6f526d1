import type { PullCommand } from "./command.ts";

export const retry: PullCommand = {
  name: "retry",
  help: "Let a pull request that was taken off the merge train board again.",
  details: "A push does the same.",
  isBound: true,
};
