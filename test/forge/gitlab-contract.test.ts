import { describeForgeContract } from "../support/forge-contract.ts";
import { startGitLabStage } from "../support/gitlab/stage.ts";

describeForgeContract(() => startGitLabStage());
