import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import { fileLink } from "../file-link.ts";
import type { Files, Tree } from "../port.ts";
import { commitSources } from "../sources/commit-sources.ts";
import type { TreeEntry } from "../sources/tree-entry.ts";
import { unpack } from "../sources/unpack.ts";
import { branchPath, type Client } from "./client.ts";
import { BARE } from "./merge-base.ts";
import { Objects } from "./objects.ts";
import { BranchReply, RepositoryReply, Time } from "./schemas.ts";

const Commit = z
  .object({ sha: z.string(), commit: z.object({ message: z.string(), committer: z.object({ date: Time }) }) })
  .transform(({ sha, commit }) => ({
    id: sha,
    message: commit.message.trimEnd(),
    at: commit.committer.date,
  }));

export function giteaFiles(client: Client, webUrl: string): Files {
  return {
    async defaultBranch() {
      const repository = await client.get("", RepositoryReply);
      if (repository.empty) {
        throw new ServiceError({
          message: `${client.slug} is empty. Push a first commit.`,
          transient: false,
        });
      }
      const { commit } = await client.get(branchPath(repository.default_branch), BranchReply);
      return treeAt(new Objects(client), commit.id);
    },
    commits(branch, limit) {
      const tip = encodeURIComponent(`refs/heads/${branch}`);
      return client.list(`commits?sha=${tip}&${BARE}`, Commit, limit);
    },
    linkTo: (commit, path, line) => fileLink(`${webUrl}/src/commit/${commit}`, path, line, "display=source"),
    sources: commitSources((commit) => readerAt(client, commit)),
    unpack: (commit, folder) => unpack(commit, readerAt(client, commit), folder),
  };
}

function readerAt(client: Client, commit: string) {
  const objects = new Objects(client);
  return {
    entries: () => objects.leaves(commit),
    read: objects.readerAt(commit),
    archive: () => client.download(`archive/${commit}.tar.gz`),
    async *blobs(entries: TreeEntry[]) {
      for (const entry of entries) yield (await objects.content(entry)) ?? tooLarge(entry.path);
    },
  };
}

function tooLarge(path: string): never {
  throw new ServiceError({
    message: `${path} is larger than Gitea will send. Shorten it, or raise DEFAULT_MAX_BLOB_SIZE in app.ini.`,
    transient: false,
  });
}

export function treeAt(objects: Objects, commit: string): Tree {
  return {
    commit,
    async read(path) {
      const file = await objects.regularFile(commit, path);
      if (!file) return undefined;
      // A policy that reads as absent would silently give way to the defaults.
      return (await objects.content(file)) ?? tooLarge(path);
    },
    list: (folder) => objects.list(commit, folder),
  };
}
