import { startGitHubStage } from "../support/github/stage.ts";
import { describeStories } from "./stories.ts";

describeStories("token", () => startGitHubStage());
