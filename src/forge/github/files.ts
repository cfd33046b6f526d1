import { z } from "zod";
import type { Files, Tree } from "../port.ts";
import type { Client } from "./client.ts";
import { CommitTree } from "./commit-tree.ts";
import { query } from "./query.ts";

const TIP = {
  what: "the query for the default branch",
  text: `query($owner: String!, $name: String!) {
    repository(owner: $owner, name: $name) { defaultBranchRef { target { oid } } }
  }`,
  schema: z.object({
    repository: z.object({ defaultBranchRef: z.object({ target: z.object({ oid: z.string() }) }) }),
  }),
};

export function createFiles(client: Client): Files {
  // A commit never changes, so its folders are listed once for as long as it is the tip.
  let tip: Tree | undefined;
  return {
    async defaultBranch() {
      const commit = (await query(client, TIP)).data.repository.defaultBranchRef.target.oid;
      if (tip?.commit !== commit) tip = new CommitTree(client, commit);
      return tip;
    },
  };
}
