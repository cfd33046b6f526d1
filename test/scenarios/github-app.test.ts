import { startGitHubStage } from "../support/github/stage.ts";
import { describePullStories } from "./pull-stories.ts";

describePullStories("GitHub Enterprise Server, as an App", () =>
  startGitHubStage({ as: "app", enterprise: true }),
);
