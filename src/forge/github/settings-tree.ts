import { createHash } from "node:crypto";
import { posix } from "node:path";
import { z } from "zod";
import type { Tree } from "../port.ts";
import type { Client } from "./client.ts";
import { CommitTree, type Entry } from "./commit-tree.ts";

const FOLDERS = ["", ".github"];
const SETTINGS = /\.md$|^(reeve\.ya?ml|CODEOWNERS|\.gitattributes)$/i;
const MOST_FILES = 40;
const LARGEST_BYTES = 64 * 1024;

const Blobs = z.object({
  repository: z.record(z.string(), z.object({ text: z.string().nullish() }).nullable()),
});

/** The default branch. The policy and the guidance beside it come in one request, however many files they are. */
export function settingsTree(client: Client, commit: string): Tree {
  const tree = new CommitTree(client, commit);
  let fetched: Map<string, Uint8Array> | undefined;
  return {
    commit,
    list: tree.list,
    async read(path) {
      const wanted = await settingsIn(tree);
      const entry = wanted.get(path);
      if (!entry || wanted.size === 1) return tree.read(path);
      fetched ??= await readTogether(client, [...wanted.values()]);
      return fetched.get(entry.sha) ?? tree.read(path);
    },
  };
}

async function settingsIn(tree: CommitTree): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  for (const folder of FOLDERS) {
    for (const name of (await tree.list(folder)).filter((one) => SETTINGS.test(one))) {
      const path = posix.join(folder, name);
      const entry = await tree.entry(path);
      if (entry && entry.size <= LARGEST_BYTES && entries.size < MOST_FILES) entries.set(path, entry);
    }
  }
  return entries;
}

/** By blob id. GraphQL gives text, so a file that it altered or could not give is under no id that is asked for. */
async function readTogether(client: Client, entries: Entry[]): Promise<Map<string, Uint8Array>> {
  const fields = entries.map(
    ({ sha }, index) => `file${index}: object(oid: ${JSON.stringify(sha)}) { ... on Blob { text } }`,
  );
  const { data } = await client.graphql(
    "the query for the policy and the guidance",
    `query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { ${fields.join(" ")} } }`,
    {},
  );
  const files = Object.values(Blobs.safeParse(data).data?.repository ?? {}).map((blob) =>
    new TextEncoder().encode(blob?.text ?? ""),
  );
  return new Map(files.map((bytes) => [blobId(bytes), bytes]));
}

function blobId(bytes: Uint8Array): string {
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}
