import { z } from "zod";
import { ServiceError } from "../../../domain/errors.ts";
import type { Check } from "../../../domain/pull.ts";
import { groupBy } from "../../../text/group-by.ts";
import { firstParentLine, ListedCommit } from "../first-parents.ts";
import { refused } from "../refusals.ts";
import type { RevertOutcome, RevertRequest, Reverts } from "../reverts-port.ts";
import { COMPARE, TOO_LARGE } from "./change.ts";
import { type Client, PAGE_SIZE } from "./client.ts";
import { onStatus } from "./failure.ts";
import { ListedPull } from "./listed.ts";
import { newestFrom } from "./pulls.ts";
import { mutate, queryPull } from "./query.ts";

const REPO = "/repos/{owner}/{repo}";
const NEWEST = { state: "all", sort: "created", direction: "desc", per_page: PAGE_SIZE };

const REVERT = `mutation($pullRequestId: ID!, $title: String!, $body: String!) {
  revertPullRequest(input: { pullRequestId: $pullRequestId, title: $title, body: $body }) { clientMutationId }
}`;

const Comparison = z.object({
  files: z.array(z.object({ filename: z.string(), previous_filename: z.string().optional() })).default([]),
});

export function createReverts(client: Client): Reverts {
  return {
    line: firstParentLine((sha) =>
      client.get(`${REPO}/commits`, { sha, per_page: PAGE_SIZE }, z.array(ListedCommit)),
    ),
    async messages(pull_number) {
      const commits = await client.list(`${REPO}/pulls/{pull_number}/commits`, { pull_number }, ListedCommit);
      return commits.map(({ message }) => message);
    },
    async rerun(commit, checks) {
      const asked: Check[] = [];
      const runs = checks.filter(({ kind }) => kind === "run");
      // One request starts all the failed jobs of a workflow run, and GitHub would refuse a second.
      for (const group of groupBy(
        runs,
        ({ job, appId, name }) => job?.runId ?? `${appId} ${name}`,
      ).values()) {
        const isAsked = await askAgain(client, commit, group[0] as Check).catch(
          onStatus([403, 404, 409, 422], () => false),
        );
        if (isAsked) asked.push(...group);
      }
      return asked;
    },
    async find({ number, headBranch }) {
      // GitHub names the branch, and documents nothing about what follows the number.
      const start = `revert-${number}-`;
      const newest = await client.get(`${REPO}/pulls`, NEWEST, z.array(ListedPull));
      const found = newest.find(
        (one) =>
          one.headBranch.startsWith(start) && one.headRepository?.toLowerCase() === client.slug.toLowerCase(),
      );
      if (found || newest.length < PAGE_SIZE) return found;
      return newestFrom(client, start + headBranch, "OPEN, CLOSED, MERGED");
    },
    open: (request) => open(client, request),
  };
}

async function askAgain(client: Client, ref: string, { job, name, appId }: Check): Promise<boolean> {
  if (job?.runId) {
    await client.write(`POST ${REPO}/actions/runs/{run_id}/rerun-failed-jobs`, { run_id: Number(job.runId) });
    return true;
  }
  const asked = { ref, check_name: name, ...(appId && { app_id: Number(appId) }) };
  const Run = z.object({ id: z.number() });
  const [run] = await client.list(`${REPO}/commits/{ref}/check-runs`, asked, Run, "check_runs");
  if (run) await client.write(`POST ${REPO}/check-runs/{check_run_id}/rerequest`, { check_run_id: run.id });
  return run !== undefined;
}

async function open(client: Client, request: RevertRequest): Promise<RevertOutcome> {
  const { pull, title, body } = request;
  const { data } = await queryPull(client, pull.number, {
    fields: "id",
    schema: z.object({ id: z.string() }),
  });
  const fault = await mutate(client, {
    what: `reverting ${client.slug}#${pull.number}`,
    text: REVERT,
    variables: { pullRequestId: data.id, title, body },
    schema: z.object({ revertPullRequest: z.object({}) }),
  });
  if (!fault) return { result: "opened" };
  const said = `GitHub refused the revert: ${fault.message.replace(/\.$/, "")}.`;
  if (/not permitted to create/i.test(fault.message))
    return refused(`${said} Allow that in Settings > Actions > General, or run Reeve as an App.`);
  if (["FORBIDDEN", "INSUFFICIENT_SCOPES", "NOT_FOUND"].includes(fault.type ?? ""))
    return refused(`${said} Give the token or App write access to Contents and Pull requests.`);
  if (fault.type !== "UNPROCESSABLE" && !/revert|conflict/i.test(fault.message))
    throw new ServiceError({ message: said, transient: true });
  const paths = /rule|protect|permi/i.test(fault.message) ? [] : await changedAgain(client, request);
  return paths.length > 0 ? { result: "conflict", paths } : refused(said);
}

/** GitHub does not say where a revert conflicts. */
async function changedAgain(client: Client, { pull, before, commit }: RevertRequest): Promise<string[]> {
  const changed = (from: string, to: string) =>
    client.get(COMPARE, { basehead: `${from}...${to}`, per_page: 1 }, Comparison).then(
      ({ files }) =>
        files.flatMap(({ filename, previous_filename = filename }) => [filename, previous_filename]),
      onStatus(TOO_LARGE, (): string[] => []),
    );
  const [tip] = await client.get(
    `${REPO}/commits`,
    { sha: `refs/heads/${pull.base}`, per_page: 1 },
    z.array(ListedCommit),
  );
  const since = new Set(tip ? await changed(commit, tip.id) : []);
  return [...new Set(await changed(before, commit))].filter((path) => since.has(path));
}
