import { startGitHubStage } from "../support/github/stage.ts";
import { describeStories, FIX_STORIES, FORGE_NEUTRAL_FIXES } from "./stories.ts";

describeStories("GitHub", () => startGitHubStage(), { ...FIX_STORIES, ...FORGE_NEUTRAL_FIXES });
