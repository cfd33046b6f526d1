import { describeStories } from "../scenarios/stories.ts";
import { startGiteaStage } from "../support/gitea/stage.ts";

describeStories("gitea pulls", startGiteaStage);
