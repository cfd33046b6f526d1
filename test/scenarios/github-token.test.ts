import { startGitHubStage } from "../support/github/stage.ts";
import {
  describeStories,
  FORGE_NEUTRAL_STORIES,
  ISSUE_STORIES,
  PULL_STORIES,
  STEWARD_STORIES,
} from "./stories.ts";

describeStories("GitHub, on a token", () => startGitHubStage(), {
  ...PULL_STORIES,
  ...STEWARD_STORIES,

  ...ISSUE_STORIES,
  ...FORGE_NEUTRAL_STORIES,
});
