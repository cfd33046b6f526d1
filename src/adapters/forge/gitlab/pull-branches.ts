import { z } from "zod";
import { unreadable } from "../http.ts";
import type { PullBranches } from "../port.ts";
import { NO_BRANCH, obstacleOn } from "../pull-branch.ts";
import { branchPath, type Client, createClient } from "./client.ts";
import { commitsOfPull, commitTo } from "./commits.ts";
import { readRequest } from "./merge-request.ts";
import { BranchReply } from "./schemas.ts";

const Branch = BranchReply.extend({ protected: z.boolean(), default: z.boolean() });

export function gitlabPullBranches(client: Client): PullBranches {
  return {
    commits: ({ number }) => commitsOfPull(client, number),
    async commit(pull, change) {
      const { state, source_project_id: id, allow_collaboration } = await readRequest(client, pull.number);
      if (!id) return NO_BRANCH;
      const home = createClient(client.connection, { id, slug: pull.headRepository ?? id, webUrl: "" });
      const branch = await home.find(branchPath(pull.headBranch), Branch).catch(unreadable);
      const now = {
        isOpen: state === "opened",
        tip: branch?.commit.id,
        isDefault: branch?.default ?? false,
        isProtected: branch?.protected ?? false,
        allowsEdits: id === client.id || allow_collaboration === true,
      };
      const request = { ...change, branch: pull.headBranch, parent: pull.head, isNew: false };
      return (
        obstacleOn(now, pull, "Allow commits from members who can merge to the target branch") ??
        commitTo(home, request, "Check that Reeve's account may push to it.")
      );
    },
  };
}
