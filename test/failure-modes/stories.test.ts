import { afterAll, beforeAll, describe } from "vitest";
import { type GitHubStage, startGitHubStage } from "../support/github/stage.ts";
import { aStory } from "../support/story.ts";
import { issueStories } from "./issues.ts";
import { mergingStories } from "./merging.ts";
import { postingStories } from "./posting.ts";
import { verdictStories } from "./verdicts.ts";

// One file, since each pays for loading GitHub's schemas.
let stage: GitHubStage;
beforeAll(async () => {
  stage = await startGitHubStage({ as: "app" });
});
afterAll(() => stage.stop());

const tell = async (files) => ({ ...(await aStory(stage, files)), fake: stage.fake });

describe("verdicts", () => verdictStories(tell));
describe("merging", () => mergingStories(tell));
describe("posting", () => postingStories(tell));
describe("issues", () => issueStories(tell));
