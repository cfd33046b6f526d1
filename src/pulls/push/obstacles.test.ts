import { expect, test } from "vitest";
import { aCheck, aPull, aSnapshot } from "../../../test/support/pulls.ts";
import { VERDICT_CHECK } from "../../domain/own.ts";
import { AWAITING_APPROVAL } from "../../domain/pull.ts";
import { DEFAULT_POLICY } from "../../policy/schema.ts";
import { whyCiIsNotCleared, whyNoPush } from "./obstacles.ts";

const WORKFLOW = ".gitea/workflows/ci.yml";
const ran = (fields = {}) => aCheck({ detail: "success", ...fields });
const pending = (fields = {}) => aCheck({ state: "pending", detail: "pending", ...fields });

test.each([
  ["CI has passed", {}, true],
  ["CI has failed", { checks: [ran({ state: "failed", detail: "failure" })] }, true],
  ["CI is running", { checks: [pending({ summary: "Has started running" })] }, true],
  ["there is no CI", { present: ["a"], checks: [] }, true],
  ["a run is blocked", { checks: [pending({ summary: "Blocked by required conditions" })] }, false],
  ["a service outside the repository waits", { present: [], checks: [pending()] }, false],
  ["one run waits for approval", { checks: [ran(), pending({ detail: AWAITING_APPROVAL })] }, false],
  ["a run was turned down", { checks: [ran({ state: "failed", detail: "cancelled" })] }, false],
  ["the commit skipped CI", { checks: [] }, false],
  ["only Reeve has reported", { checks: [ran({ name: VERDICT_CHECK })] }, false],
  ["only the target's own job ran", { checks: [ran({ name: "a / b (pull_request_target)" })] }, false],
  ["the same on GitHub", { checks: [ran({ job: { workflow: { event: "pull_request_target" } } })] }, false],
  ["it brings a workflow of its own", { changed: [WORKFLOW] }, false],
  ["the checks are unread", { present: [], checks: undefined }, false],
])("a push to a stranger's fork, where %s", (_name, fork, isCleared) => {
  const why = whyCiIsNotCleared({ changed: ["a"], present: [WORKFLOW], checks: [ran()], ...fork });
  expect(why === undefined).toBe(isCleared);
});

test.each([
  ["a topic branch", {}, undefined],
  ["the default branch", { headBranch: "trunk" }, "serves more"],
  ["a release branch", { headBranch: "release/2" }, "serves more"],
  ["a shared branch", { isBranchShared: true }, "serves more"],
  ["their own fork", { headRepository: "writer/b" }, undefined],
  ["someone else's fork", { headRepository: "other/b" }, "not its author's"],
  ["a job's token", { startsCi: false }, "start no CI"],
  ["a workflow", { path: WORKFLOW }, "part of CI"],
  ["the policy", { path: ".github/reeve.yml" }, "Reeve's policy"],
  ["an agent's instructions", { path: "src/AGENTS.md" }, "for agents"],
])("a maintainer's pull request: %s", async (_name, change: Record<string, string | boolean>, words) => {
  const { headBranch = "topic", isBranchShared = false, startsCi = true, path = "a.ts" } = change;
  const { headRepository = "a/b" } = change;
  const repo = {
    wiring: { forge: { startsCi, repository: { owner: "a", name: "b", defaultBranch: "trunk" } } },
    setup: { policy: DEFAULT_POLICY, guidance: { instructions: [] } },
  };
  const facts = {
    pull: aPull({ headBranch, headRepository }),
    snapshot: aSnapshot(),
    isBranchShared,
    authorPermission: "write",
  };
  expect(await whyNoPush(repo, facts, [{ path, text: "" }])).toEqual(words && expect.stringContaining(words));
});
