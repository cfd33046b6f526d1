import type { Model } from "../../adapters/model/port.ts";
import { askFor } from "../../adapters/model/structured.ts";
import { messageOf, ServiceError } from "../../domain/errors.ts";
import { addUsage, type ModelFailure, NO_USAGE } from "../../domain/review.ts";
import { forbiddenPaths } from "./forbidden-paths.ts";
import { failed, gaveUp, sandboxFailed } from "./outcomes.ts";
import { linksIn, Overlay } from "./overlay.ts";
import { aboutIssue } from "./prompt.ts";
import { testRunner } from "./proof.ts";
import { IssueKind, KIND_SYSTEM } from "./questions.ts";
import type { Attempt, FixTask, Outcome, Workspace } from "./task.ts";
import { tryUntilAccepted } from "./tries.ts";

export type { Attempt } from "./task.ts";

/** Has an agent work on an issue, and gives the patch only if Reeve's own checks and test runs accept it. */
export async function attemptFix(task: FixTask, workspace: Workspace): Promise<Attempt> {
  let usage = NO_USAGE;
  const metered: Model = {
    ...workspace.model,
    async ask(request) {
      const reply = await workspace.model.ask(request);
      usage = addUsage(usage, reply.usage);
      return reply;
    },
  };
  // What was spent is told even when the forge fails halfway.
  const outcome = await attempt(task, { ...workspace, model: metered }).catch((error: unknown) => {
    if (error instanceof ServiceError) return failed(failureOf(error));
    throw error;
  });
  return { ...outcome, usage };
}

function failureOf(error: ServiceError): ModelFailure {
  const { transient, retryAfterMs } = error;
  return { kind: "unavailable", message: messageOf(error), transient, retryAfterMs };
}

async function attempt(task: FixTask, workspace: Workspace): Promise<Outcome> {
  const { model, sources, unpack, sandbox, mask } = workspace;
  const overlay = new Overlay({ sources, links: () => linksIn(unpack), forbidden: forbiddenPaths(task) });
  for (const { path, text } of task.revision?.edits ?? []) {
    const refusal = await overlay.save(path, text);
    if (refusal) return gaveUp(`The pull request's change to ${path} cannot be kept: ${refusal}.`, [], mask);
  }
  const issue = await aboutIssue(task, mask);
  if (!sandbox) return tryUntilAccepted({ task, workspace, overlay, issue, testing: undefined });

  // First, so that a sandbox that does not work costs no call to the model.
  const run = testRunner(sandbox, unpack);
  const baseline = await run([]);
  if (baseline.result === "broken" || baseline.result === "timed-out") return sandboxFailed(baseline, mask);

  const failingAlready = baseline.result === "failed" ? baseline.output : undefined;
  const tryAs = (isBug: boolean) =>
    tryUntilAccepted({ task, workspace, overlay, issue, testing: { run, failingAlready, isBug } });
  // Asking again would let a revision drop the test that proved the fix.
  if (task.revision?.isBugFix) return tryAs(true);
  const turns = [{ role: "user" as const, text: issue }];
  const kind = await askFor(model, { system: KIND_SYSTEM, turns, name: "issue_kind" }, IssueKind);
  return "failure" in kind ? failed(kind.failure) : tryAs(kind.answer.asksFor === "bugfix");
}
