import { z } from "zod";
import { splitSlug } from "../../adapters/forge/address.ts";
import { queuedOn } from "../../adapters/forge/github/vocabulary.ts";
import type { Job } from "../../adapters/queue/port.ts";

type Subject = Job["subject"];

/** Events differ in shape, so a part that cannot be read counts as absent. */
const lenient = <T>(schema: z.ZodType<T>) => schema.optional().catch(undefined);

const ItemNumber = z.int().positive().max(999_999_999);
const Commit = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);
const Run = lenient(z.object({ head_sha: Commit }));

/** How deep `Payload` goes. Most of a delivery lies deeper, and is never parsed. */
export const LEVELS_READ = 2;

const Payload = z.object({
  repository: lenient(z.object({ full_name: z.string().max(300), default_branch: lenient(z.string()) })),
  pull_request: lenient(z.object({ number: ItemNumber })),
  issue: lenient(z.object({ number: ItemNumber, pull_request: z.unknown().optional() })),
  merge_group: lenient(z.object({ head_sha: Commit, head_ref: z.string() })),
  check_run: Run,
  check_suite: Run,
  workflow_run: Run,
  sha: lenient(Commit),
  ref: lenient(z.string()),
});
type Payload = z.infer<typeof Payload>;

/** All that is taken from a delivery: where to look. */
export type Hint = { owner: string; name: string; subject: Subject };

/** Gitea has more names than GitHub that start with `pull_request` or `issue`. */
const OF_INTEREST =
  /^(pull_request|issue|installation)|^(merge_group|check_run|check_suite|workflow_run|status|push|label|ping|repository)$/;

/** False for an event whose payload need not even be parsed. */
export function isOfInterest(event: string): boolean {
  return OF_INTEREST.test(event);
}

/** Whether the App may now reach other repositories than before. */
export function changesInstallations(event: string): boolean {
  return ["installation", "installation_repositories", "repository"].includes(event);
}

export function hintOf(event: string, json: unknown): Hint | undefined {
  const payload = Payload.safeParse(json).data;
  const slug = payload?.repository && splitSlug(payload.repository.full_name);
  const subject = payload && subjectOf(event, payload);
  return slug && subject && { ...slug, subject };
}

function subjectOf(event: string, payload: Payload): Subject | undefined {
  const { pull_request: pull, issue, merge_group: group } = payload;
  if (pull) return { kind: "pull", number: pull.number };
  if (issue) return { kind: issue.pull_request ? "pull" : "issue", number: issue.number };
  const queued = queuedOn(group?.head_ref);
  if (queued) return { kind: "pull", number: queued };
  const run = group ?? payload.check_run ?? payload.check_suite ?? payload.workflow_run;
  const commit = event === "status" ? payload.sha : run?.head_sha;
  if (commit) return { kind: "commit", commit };
  // The policy is on the default branch, and the pause is a label.
  const movesPolicy = event === "push" && payload.ref === `refs/heads/${payload.repository?.default_branch}`;
  return movesPolicy || ["label", "ping", "repository"].includes(event) ? { kind: "sweep" } : undefined;
}
