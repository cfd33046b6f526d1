import { startGitHubStage } from "../support/github/stage.ts";
import { describeStories } from "./stories.ts";

// An App differs from a token in who it is and in how it publishes the check.
describeStories("app", () => startGitHubStage({ as: "app", enterprise: true }));
