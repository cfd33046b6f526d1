import { describeStories, STEWARD_STORIES } from "../scenarios/stories.ts";
import { startGiteaStage } from "../support/gitea/stage.ts";

describeStories("Gitea", startGiteaStage, STEWARD_STORIES);
