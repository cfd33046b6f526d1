import { type Repository, tipOf } from "../state.ts";
import type { Context } from "./common.ts";

const LONGEST_TEXT = 512_000;

/** What `HEAD:folder` names, or null. */
export function folderNode({ world: { git } }: Context, repository: Repository, expression: string) {
  const [revision, folder = ""] = expression.split(":");
  if (revision !== "HEAD") throw new Error(`the fake does not serve the expression ${expression}`);
  const root = tipOf(repository, repository.defaultBranch).sha;
  const sha = folder === "" ? root : git.tree(root, true)?.find(({ path }) => path === folder)?.sha;
  if (!sha) return null;
  const objectNode = (oid: string) => {
    const bytes = git.blobs.get(oid);
    return bytes
      ? blobNode(bytes)
      : { __typename: "Tree", entries: () => git.tree(oid, false)?.map(entryNode) };
  };
  const entryNode = (entry: { path: string; mode: string; sha: string }) => ({
    name: entry.path,
    mode: Number.parseInt(entry.mode, 8),
    oid: entry.sha,
    object: () => objectNode(entry.sha),
  });
  return objectNode(sha);
}

export function blobNode(bytes: Buffer) {
  return {
    __typename: "Blob",
    text: bytes.includes(0) ? null : bytes.subarray(0, LONGEST_TEXT).toString(),
    isTruncated: bytes.length > LONGEST_TEXT,
  };
}
