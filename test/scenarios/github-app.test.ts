import { startGitHubStage } from "../support/github/stage.ts";
import { describeStories, ISSUE_STORIES, PULL_STORIES, STEWARD_STORIES, TRUST_STORIES } from "./stories.ts";

describeStories(
  "GitHub Enterprise Server, as an App",
  () => startGitHubStage({ as: "app", enterprise: true }),
  { ...PULL_STORIES, ...STEWARD_STORIES, ...TRUST_STORIES, ...ISSUE_STORIES },
);
