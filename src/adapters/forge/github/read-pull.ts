import { posix } from "node:path";
import { z } from "zod";
import { firstPresent, folderOf, type PolicyFile, type PullReading } from "../pull-reading.ts";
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
  const policy = policyFileQuery(policyPaths);
  const beside = { root: VIEWER_FIELD, repository: policy.repositoryFields };
  const answer = await createMergeStateQuery(client)(number, { ...SNAPSHOT, beside });
  const { viewer } = parseReply("the query for the viewer", z.object({ viewer: ViewerNode }), answer.reply);
  const { snapshot, insiders } = await completeSnapshot(client, answer);
  return {
    reading: { state: snapshot, source: "forge", viewer: selfOf(viewer, app?.slug), insiders },
    snapshot,
    policyFile: await policy.read(client, answer.reply),
  };
}

/** Whole folders are asked for, since that is the only way to find a name in any letter case at once. */
function policyFileQuery(paths: string[]) {
  const folders = [...new Set(paths.map(folderOf))];
  const fields = folders.map(
    (folder, index) => `folder${index}: object(expression: ${JSON.stringify(`HEAD:${folder}`)}) {
      ... on Tree { entries { name mode oid object { ... on Blob { text isTruncated } } } }
    }`,
  );

  /** Costs a request only for a file that GraphQL cuts short or takes for binary, as it does UTF-16. */
  async function read(client: Client, reply: unknown): Promise<PolicyFile | undefined> {
    const { repository } = parseReply("the query for the policy", Reply, reply);
    const files = new Map(
      folders.flatMap((folder, index) =>
        (repository[`folder${index}`]?.entries ?? [])
          .filter(({ mode }) => isRegularMode(mode.toString(8)))
          .map((entry) => [posix.join(folder, entry.name), entry] as const),
      ),
    );
    const path = firstPresent(paths, [...files.keys()]);
    const file = path && files.get(path);
    if (!file) return undefined;
    const text = file.object?.isTruncated ? undefined : file.object?.text;
    const bytes =
      typeof text === "string" ? new TextEncoder().encode(text) : await readBlob(client, file.oid);
    return { path, bytes };
  }

  return { repositoryFields: fields.join(" "), read };
}
