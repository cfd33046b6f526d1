import { describeStories, PULL_STORIES } from "../scenarios/stories.ts";
import { startGiteaStage } from "../support/gitea/stage.ts";

describeStories("Gitea", startGiteaStage, PULL_STORIES);
