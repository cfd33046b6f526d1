import { describePullStories } from "../scenarios/pull-stories.ts";
import { startGiteaStage } from "../support/gitea/stage.ts";

describePullStories("Gitea", startGiteaStage);
