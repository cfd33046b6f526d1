import { startGitHubStage } from "../support/github/stage.ts";
import { describePullStories } from "./pull-stories.ts";

describePullStories("GitHub, on a token", () => startGitHubStage());
