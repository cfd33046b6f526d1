import { describeForgeContract } from "../support/forge-contract.ts";
import { startGiteaStage } from "../support/gitea/stage.ts";

describeForgeContract(startGiteaStage);
