import { describeStories, ISSUE_STORIES } from "../scenarios/stories.ts";
import { startGiteaStage } from "../support/gitea/stage.ts";

describeStories("Gitea", startGiteaStage, ISSUE_STORIES);
