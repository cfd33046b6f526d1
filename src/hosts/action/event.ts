import { z } from "zod";
import { queuedOn } from "../../adapters/forge/github/vocabulary.ts";
import type { ItemRef } from "../../app/look.ts";
import { UsageError } from "../../domain/errors.ts";
import { isTrustedEvent } from "../../domain/own-job.ts";

/** An event only says where to look. Nothing else in it is believed. */
export type Work =
  | { kind: "item"; item: ItemRef }
  | { kind: "commit"; commit: string; queued: number | undefined }
  | { kind: "everything" }
  | { kind: "unsafe" };

const Numbered = z.object({ number: z.int().positive() });
const Commit = z.string().regex(/^[0-9a-f]{40,64}$/);
const at = (commit: string, branch?: string | null): Work => ({
  kind: "commit",
  commit,
  queued: queuedOn(branch),
});
const Run = z
  .object({ head_sha: Commit, head_branch: z.string().nullish() })
  .transform((run) => at(run.head_sha, run.head_branch));
const Status = z
  .object({ sha: Commit, branches: z.array(z.object({ name: z.string() })).optional() })
  .transform(({ sha, branches }) => at(sha, branches?.find(({ name }) => queuedOn(name))?.name));

const Pull = z
  .object({ pull_request: Numbered })
  .transform(({ pull_request: { number } }): Work => ({ kind: "item", item: { kind: "pull", number } }));

const IssueOrPull = z
  .object({ issue: Numbered.extend({ pull_request: z.object({}).nullish() }) })
  .transform(({ issue: { number, pull_request } }): Work => {
    return { kind: "item", item: { kind: pull_request ? "pull" : "issue", number } };
  });

const PAYLOADS = new Map<string, z.ZodType<Work>>([
  ["pull_request_target", Pull],
  ["issue_comment", IssueOrPull],
  ["issues", IssueOrPull],
  // A fork's run lists no pull requests, so these go by the commit.
  ["workflow_run", z.object({ workflow_run: Run }).transform((event) => event.workflow_run)],
  ["check_suite", z.object({ check_suite: Run }).transform((event) => event.check_suite)],
  ["check_run", z.object({ check_run: Run }).transform((event) => event.check_run)],
  ["status", Status],
]);

/** These run the workflow as the branch or tag that they name has it. */
const ON_ANY_REF = ["push", "workflow_dispatch"];
const OnRef = z.object({ ref: z.string(), repository: z.object({ default_branch: z.string() }) });

export function workFor(name: string, payload: unknown): Work {
  const isSafe = ON_ANY_REF.includes(name) ? isOnDefaultBranch(payload) : isTrustedEvent(name);
  if (!isSafe) return { kind: "unsafe" };
  const parsed = PAYLOADS.get(name)?.safeParse(payload);
  if (!parsed) return { kind: "everything" };
  if (parsed.success) return parsed.data;
  throw new UsageError({
    place: "GITHUB_EVENT_PATH",
    problem: `this ${name} event names no pull request, issue or commit`,
    cure: "Give the event as GitHub sends it.",
  });
}

function isOnDefaultBranch(payload: unknown): boolean {
  const { data } = OnRef.safeParse(payload);
  return data !== undefined && data.ref === `refs/heads/${data.repository.default_branch}`;
}
