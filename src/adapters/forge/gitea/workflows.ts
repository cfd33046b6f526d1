import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { PullRequest } from "../../../domain/pull.ts";
import { decodeText } from "../../../text/decode.ts";
import { unreadable } from "../http.ts";
import { folderId, isRegular } from "../sources/folders.ts";
import { lazy } from "../sources/lazy.ts";
import type { Client } from "./client.ts";
import { Objects } from "./objects.ts";
import { listOf } from "./schemas.ts";
import { contextsOf, type JobsPosting } from "./workflow-contexts.ts";

const KEPT = { commits: 500, folders: 20 };

type Folder = { path: string; id: string };
type Workflow = { name: string; jobsPosting: JobsPosting };

/** The workflow files that can post a context, if several jobs can. `jobs` is set where those are of one file. */
export type Sharing = (context: string) => Promise<{ files: string[]; jobs?: number } | undefined>;
export type SharedBy = (pull: PullRequest) => Sharing;

/** Commits and trees never change, so each is read once. */
export function sharedContexts(client: Client): SharedBy {
  const folders = new LRUCache<string, Folder[]>({
    max: KEPT.commits,
    ignoreFetchAbort: true,
    fetchMethod: (commit) => foldersAt(new Objects(client), commit),
  });
  const workflows = new LRUCache<string, Workflow[]>({
    max: KEPT.folders,
    ignoreFetchAbort: true,
    fetchMethod: (id) => workflowsIn(new Objects(client), id),
  });
  return ({ head, baseCommit }) => {
    const runs = lazy(() => runsOn(client, head));
    return async (context) => {
      const commit = context.endsWith("(pull_request_target)") ? baseCommit : head;
      for (const { path, id } of await folders.forceFetch(commit)) {
        const posters = (await workflows.forceFetch(id)).filter(({ jobsPosting }) => jobsPosting(context));
        for (const { name, jobsPosting } of posters) {
          const jobs = jobsPosting(context);
          // The statuses can show that one file's jobs all passed, but not beside another file's.
          if (jobs > 1) return { files: [`${path}/${name}`], jobs: posters.length > 1 ? Infinity : jobs };
        }
        if (posters.length < 2) continue;
        const started = await runs();
        // Filters on branches or paths may have let only one of them start.
        if (posters.filter(({ name }) => started.some((run) => run.startsWith(`${name}@`))).length !== 1)
          return { files: posters.map(({ name }) => `${path}/${name}`) };
      }
      return undefined;
    };
  };
}

const Runs = z.object({ total_count: z.int(), workflow_runs: listOf(z.object({ path: z.string() })) });

/** Each as `FILE@REF`, or none unless all are told. Gitea 1.25 tells only an owner, and Forgejo has no `path`. */
async function runsOn(client: Client, commit: string): Promise<string[]> {
  const path = `actions/runs?head_sha=${commit}&limit=${client.pageSize}&page=1`;
  const runs = await client.get(path, Runs).catch(unreadable);
  return runs && runs.workflow_runs.length === runs.total_count
    ? runs.workflow_runs.map((run) => run.path)
    : [];
}

/** A server runs only the first folder that it finds, and Gitea does not look for Forgejo's. */
async function foldersAt(objects: Objects, commit: string): Promise<Folder[]> {
  const find = async (path: string) => {
    const id = folderId(await objects.anythingAt(commit, path));
    return id === undefined ? undefined : { path, id };
  };
  return [
    await find(".forgejo/workflows"),
    (await find(".gitea/workflows")) ?? (await find(".github/workflows")),
  ].filter((folder) => folder !== undefined);
}

/** Those in subfolders run too. */
async function workflowsIn(objects: Objects, id: string): Promise<Workflow[]> {
  const files = (await objects.leaves(id)).filter((file) => isRegular(file) && /\.ya?ml$/.test(file.path));
  const workflows: Workflow[] = [];
  for (const file of files) {
    const bytes = await objects.content(file);
    workflows.push({ name: file.path, jobsPosting: contextsOf(bytes && decodeText(bytes)) });
  }
  return workflows;
}
