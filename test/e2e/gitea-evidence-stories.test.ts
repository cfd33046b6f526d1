import { evidenceStories } from "../scenarios/pulls/evidence.ts";
import { describeStories } from "../scenarios/stories.ts";
import { startGiteaStage } from "../support/gitea/stage.ts";

describeStories("Gitea", startGiteaStage, { "what CI has tested": evidenceStories });
