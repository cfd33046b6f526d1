import { posix } from "node:path";
import { z } from "zod";
import { firstPresent, folderOf, type PolicyFile } from "../pull-reading.ts";
import type { Client } from "./client.ts";
import { readBlob } from "./commit-tree.ts";
import { parseReply } from "./failure.ts";

const Entry = z.object({
  name: z.string(),
  mode: z.number(),
  oid: z.string(),
  object: z.object({ text: z.string().nullish(), isTruncated: z.boolean().optional() }).nullable(),
});
const Folder = z.object({ entries: z.array(Entry).nullish() }).nullable();
const Reply = z.object({ repository: z.object({ pullRequest: z.unknown() }).catchall(Folder) });

const isRegular = (mode: number) => mode.toString(8).startsWith("100");

/** Whole folders are asked for, since that is the only way to find a name in any letter case at once. */
export function policyFileQuery(paths: string[]) {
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
          .filter(({ mode }) => isRegular(mode))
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
