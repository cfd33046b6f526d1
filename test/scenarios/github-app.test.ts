import { startGitHubStage } from "../support/github/stage.ts";
import { describeStories, ISSUE_STORIES, PULL_STORIES } from "./stories.ts";

// An App differs from a token in who it is and in how it publishes the check. These chapters show both.
describeStories(
  "GitHub Enterprise Server, as an App",
  () => startGitHubStage({ as: "app", enterprise: true }),
  { ...PULL_STORIES, triage: ISSUE_STORIES.triage },
);
