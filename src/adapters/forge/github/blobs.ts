import { z } from "zod";
import { blobId } from "../sources/blob-id.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";
import type { Client } from "./client.ts";
import { readBlob } from "./commit-tree.ts";

export const LARGEST_READ_TOGETHER = 64 * 1024;
const PER_QUERY = 100;

const Blobs = z.object({
  repository: z.record(z.string(), z.object({ text: z.string().nullish() }).nullable()),
});

/** Small text files come a hundred to a request, as an Action has only 1,000 requests an hour. */
export async function* readBlobs(client: Client, entries: TreeEntry[]): AsyncIterable<Uint8Array> {
  for (let start = 0; start < entries.length; start += PER_QUERY) {
    const batch = entries.slice(start, start + PER_QUERY);
    const small = batch.filter(({ size }) => size <= LARGEST_READ_TOGETHER);
    const texts = small.length > 1 ? await readTogether(client, small) : undefined;
    for (const { sha } of batch) yield texts?.get(sha) ?? (await readBlob(client, sha));
  }
}

/** By blob id. GraphQL gives text, so a file that it altered or could not give is under no id that is asked for. */
export async function readTogether(client: Client, entries: TreeEntry[]): Promise<Map<string, Uint8Array>> {
  const fields = entries.map(
    ({ sha }, index) => `file${index}: object(oid: ${JSON.stringify(sha)}) { ... on Blob { text } }`,
  );
  const { data } = await client.graphql(
    "the query for files",
    `query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { ${fields.join(" ")} } }`,
    {},
  );
  const files = Object.values(Blobs.safeParse(data).data?.repository ?? {}).map((blob) =>
    new TextEncoder().encode(blob?.text ?? ""),
  );
  return new Map(files.map((bytes) => [blobId("sha1", bytes), bytes]));
}
