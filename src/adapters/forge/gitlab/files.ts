import { ServiceError } from "../../../domain/errors.ts";
import { fileLink } from "../file-link.ts";
import type { Files, Tree } from "../port.ts";
import { commitSources } from "../sources/commit-sources.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";
import { unpack } from "../sources/unpack.ts";
import { ciFilesFrom, entryOf } from "./ci-files.ts";
import { branchPath, type Client } from "./client.ts";
import { Objects } from "./objects.ts";
import { BranchReply, CommitReply, ProjectReply, Text } from "./schemas.ts";

const Landed = CommitReply.transform(({ id, message, committed_date }) => ({
  id,
  message,
  at: committed_date,
}));

export function gitlabFiles(client: Client): Files {
  return {
    async defaultBranch() {
      const { default_branch, ci_config_path } = await client.get(
        "",
        ProjectReply.extend({ ci_config_path: Text }),
      );
      const branch = default_branch && (await client.find(branchPath(default_branch), BranchReply));
      if (branch) return treeAt(new Objects(client), branch.commit.id, entryOf(ci_config_path));
      const message = `${client.slug} is empty, or Reeve's account may not read its code. Push a first commit, or make the account a member.`;
      throw new ServiceError({ message, transient: false });
    },
    /** By its tip, since GitLab lists a missing branch as empty, and prefers a tag of the same name. */
    async commits(branch, limit) {
      const { commit } = await client.get(branchPath(branch), BranchReply);
      return client.list(`repository/commits?ref_name=${commit.id}`, Landed, limit);
    },
    linkTo: (commit, path, line) => fileLink(`${client.webUrl}/-/blob/${commit}`, path, line, "plain=1"),
    sources: commitSources((commit) => readerAt(client, commit)),
    unpack: (commit, folder) => unpack(commit, readerAt(client, commit), folder),
  };
}

function readerAt(client: Client, commit: string) {
  const objects = new Objects(client);
  return {
    entries: () => objects.leaves(commit),
    read: objects.readerAt(commit),
    archive: () => client.download(`repository/archive.tar.gz?sha=${commit}&include_lfs_blobs=false`),
    async *blobs(entries: TreeEntry[]) {
      for (const entry of entries) yield (await objects.content(entry)) ?? tooLarge(entry.path);
    },
  };
}

function tooLarge(path: string): never {
  throw new ServiceError({
    message: `${path} is too large for Reeve to read. Shorten it.`,
    transient: false,
  });
}

function treeAt(objects: Objects, commit: string, ciEntry: string | undefined): Tree {
  return {
    commit,
    async read(path) {
      const file = await objects.regularFile(commit, path);
      if (!file) return undefined;
      // A policy that reads as absent would silently give way to the defaults.
      return (await objects.content(file)) ?? tooLarge(path);
    },
    list: (folder) => objects.list(commit, folder),
    async ciFiles() {
      const below = async (folder: string) => (await objects.leaves(commit, folder)).map(({ path }) => path);
      return ciEntry ? ciFilesFrom(ciEntry, { read: objects.readerAt(commit), below }) : [];
    },
  };
}
