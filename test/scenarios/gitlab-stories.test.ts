import { startGitLabStage } from "../support/gitlab/stage.ts";
import { describeStories } from "./stories.ts";

describeStories("gitlab", () => startGitLabStage({ as: "group token" }));
