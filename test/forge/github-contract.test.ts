import { describe } from "vitest";
import { describeForgeContract } from "../support/forge-contract.ts";
import { startGitHubStage } from "../support/github/stage.ts";

describe.each([
  ["GitHub, with a token", { as: "token" }],
  ["Enterprise Server, as an App", { as: "app", enterprise: true }],
])("%s", (_name, options) => {
  describeForgeContract(() => startGitHubStage(options));
});
