import { z } from "zod";
import { ServiceError } from "../../domain/errors.ts";
import { fileLink } from "../file-link.ts";
import type { Files, Tree } from "../port.ts";
import { commitSources } from "../sources/commit-sources.ts";
import { branchPath, type Client } from "./client.ts";
import { isRegularFile, Objects } from "./objects.ts";
import { RepositoryReply } from "./schemas.ts";

const Branch = z.object({ commit: z.object({ id: z.string() }) });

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
      const { commit } = await client.get(branchPath(repository.default_branch), Branch);
      return treeAt(new Objects(client), commit.id);
    },
    linkTo: (commit, path, line) => fileLink(`${webUrl}/src/commit/${commit}`, path, line, "display=source"),
    sources: commitSources((commit) => {
      const objects = new Objects(client);
      return {
        blobIds: () => objects.blobIds(commit),
        read: objects.readerAt(commit),
        archive: () => client.download(`archive/${commit}.tar.gz`),
      };
    }),
  };
}

export function treeAt(objects: Objects, commit: string): Tree {
  return {
    commit,
    async read(path) {
      const file = await objects.regularFile(commit, path);
      if (!file) return undefined;
      const bytes = await objects.content(file);
      if (bytes) return bytes;
      // A policy that reads as absent would silently give way to the defaults.
      throw new ServiceError({
        message: `${path} is larger than Gitea will send. Shorten it, or raise DEFAULT_MAX_BLOB_SIZE in app.ini.`,
        transient: false,
      });
    },
    async list(folder) {
      const entries = await objects.entries(commit, folder.split("/").filter(Boolean));
      return [...entries.values()].filter(isRegularFile).map((entry) => entry.path);
    },
  };
}
