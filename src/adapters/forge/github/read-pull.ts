import { posix } from "node:path";
import { z } from "zod";
import { RepositoryFiles } from "../../../policy/load.ts";
import type { Tree } from "../port.ts";
import type { PullReading } from "../pull-reading.ts";
import { isRegularMode } from "../sources/tree-entry.ts";
import { Client } from "./client.ts";
import { readBlob } from "./commit-tree.ts";
import { connect, type GitHubOptions } from "./connect.ts";
import { parseReply } from "./failure.ts";
import { createMergeStateQuery } from "./merge-state.ts";
import { selfOf, VIEWER_FIELD, ViewerNode } from "./nodes.ts";
import { completeSnapshot, SNAPSHOT } from "./snapshot.ts";

const FolderEntry = z.object({
  name: z.string(),
  mode: z.number(),
  oid: z.string(),
  object: z.object({ text: z.string().nullish(), isTruncated: z.boolean().optional() }).nullable(),
});
const Folder = z.object({ entries: z.array(FolderEntry).nullish() }).nullable();
const Reply = z.object({ repository: z.object({ pullRequest: z.unknown() }).catchall(Folder) });

/** With a token, the viewer, the snapshot and the policy file come in one request. */
export async function readGitHubPull(
  options: GitHubOptions,
  number: number,
  policyPaths: string[],
): Promise<PullReading> {
  const { connection, authentication, app } = await connect(options);
  const client = new Client(connection, authentication);
  // Whole folders are asked for, since that is the only way to find a name in any letter case at once.
  const folders = [...new Set(policyPaths.map(folderOf))];
  const beside = { root: VIEWER_FIELD, repository: folders.map(folderField).join(" ") };
  const answer = await createMergeStateQuery(client)(number, { ...SNAPSHOT, beside });
  const { viewer } = parseReply("the query for the viewer", z.object({ viewer: ViewerNode }), answer.reply);
  const { snapshot, insiders } = await completeSnapshot(client, answer);
  return {
    reading: { state: snapshot, source: "forge", viewer: selfOf(viewer, app?.slug), insiders },
    snapshot,
    policyFile: await new RepositoryFiles(treeIn(client, folders, answer.reply)).find(policyPaths),
  };
}

const folderOf = (path: string) => path.slice(0, Math.max(path.lastIndexOf("/"), 0));

const folderField = (
  folder: string,
  index: number,
) => `folder${index}: object(expression: ${JSON.stringify(`HEAD:${folder}`)}) {
  ... on Tree { entries { name mode oid object { ... on Blob { text isTruncated } } } }
}`;

function treeIn(client: Client, folders: string[], reply: unknown): Pick<Tree, "list" | "read"> {
  const { repository } = parseReply("the query for the policy", Reply, reply);
  const filesIn = (folder: string) =>
    (repository[`folder${folders.indexOf(folder)}`]?.entries ?? []).filter(({ mode }) =>
      isRegularMode(mode.toString(8)),
    );
  return {
    list: async (folder) => filesIn(folder).map(({ name }) => name),
    /** Costs a request only for a file that GraphQL cuts short or takes for binary, as it does UTF-16. */
    async read(path) {
      const file = filesIn(folderOf(path)).find(({ name }) => name === posix.basename(path));
      const text = file?.object?.isTruncated ? undefined : file?.object?.text;
      return typeof text === "string" ? new TextEncoder().encode(text) : file && readBlob(client, file.oid);
    },
  };
}
