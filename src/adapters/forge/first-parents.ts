import { z } from "zod";
import type { LineCommit, Reverts } from "./reverts-port.ts";

/** As GitHub and Gitea both list a commit. */
export const ListedCommit = z
  .object({
    sha: z.string(),
    parents: z.array(z.object({ sha: z.string() })).nullish(),
    commit: z.object({ message: z.string(), committer: z.object({ date: z.string().optional() }).nullish() }),
  })
  .transform(
    ({ sha, parents, commit }): LineCommit => ({
      id: sha,
      parents: (parents ?? []).map((parent) => parent.sha),
      message: commit.message,
      committedAt: commit.committer?.date,
    }),
  );

/** `list` gives one page of a commit's history, itself first. The commits that merges brought in may fill that. */
export function firstParentLine(list: (from: string) => Promise<LineCommit[]>): Reverts["line"] {
  return async (from, limit, until) => {
    const known = new Map<string, LineCommit>();
    const read = async (id: string) => {
      const page = await list(id);
      for (const commit of page) known.set(commit.id, commit);
      return page[0];
    };
    const line: LineCommit[] = [];
    for (let next: string | undefined = from; next && line.length < limit; ) {
      const commit: LineCommit | undefined = known.get(next) ?? (await read(next));
      if (commit) line.push(commit);
      next = commit?.id === until ? undefined : commit?.parents[0];
    }
    return line;
  };
}
