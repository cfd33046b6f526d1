import { afterAll, beforeAll, describe } from "vitest";
import { describeBranches } from "./forge-contract/branches.ts";
import { describeChanges } from "./forge-contract/changes.ts";
import { describeIssues } from "./forge-contract/issues.ts";
import { describeMerges } from "./forge-contract/merges.ts";
import { describeProposals } from "./forge-contract/proposals.ts";
import { describePullBranches } from "./forge-contract/pull-branches.ts";
import { describePulls } from "./forge-contract/pulls.ts";
import { describeRepository } from "./forge-contract/repository.ts";
import { describeReverts } from "./forge-contract/reverts.ts";
import { setUpOn } from "./forge-contract/set-up.ts";
import { describeThreads } from "./forge-contract/threads.ts";
import { describeUpkeep } from "./forge-contract/upkeep.ts";
import { describeWrites } from "./forge-contract/writes.ts";
import type { Stage } from "./stage.ts";

/** The promises of the Forge port, which every adapter has to keep. */
export function describeForgeContract(startStage: () => Promise<Stage>): void {
  describe("the forge contract", () => {
    let stage: Stage;
    beforeAll(async () => {
      stage = await startStage();
    });
    afterAll(() => stage?.stop());

    const setUp = setUpOn(() => stage);
    describeRepository(setUp);
    describePulls(setUp);
    describeChanges(setUp);
    describeWrites(setUp);
    describeThreads(setUp);
    describeMerges(setUp);
    describeIssues(setUp);
    describeProposals(setUp);
    describePullBranches(setUp);
    describeBranches(setUp);
    describeReverts(setUp);
    describeUpkeep(setUp);
  });
}
