import { describeStories, TRUST_STORIES } from "../scenarios/stories.ts";
import { startGiteaStage } from "../support/gitea/stage.ts";

describeStories("Gitea", startGiteaStage, TRUST_STORIES);
