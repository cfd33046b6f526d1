import type { Model } from "../../adapters/model/port.ts";
import { askFor } from "../../adapters/model/structured.ts";
import { messageOf, ServiceError } from "../../domain/errors.ts";
import { addUsage, type ModelFailure, NO_USAGE } from "../../domain/review.ts";
import { aboutIssue } from "./briefing.ts";
import { forbiddenPaths } from "./forbidden-paths.ts";
import { linksIn } from "./links.ts";
import { failed, gaveUp, sandboxFailed } from "./outcomes.ts";
import { Overlay } from "./overlay.ts";
import { testRunner } from "./proof.ts";
import { IssueKind, KIND_SYSTEM } from "./questions.ts";
import type { Attempt, FixTask, Outcome, Workshop } from "./task.ts";
import { tryUntilAccepted } from "./tries.ts";

export type { Attempt, FixTask, Workshop } from "./task.ts";

/** Has an agent work on an issue, and gives the patch only if Reeve's own checks and test runs accept it. */
export async function attemptFix(task: FixTask, workshop: Workshop): Promise<Attempt> {
  let usage = NO_USAGE;
  const metered: Model = {
    name: workshop.model.name,
    price: workshop.model.price,
    async ask(request) {
      const reply = await workshop.model.ask(request);
      usage = addUsage(usage, reply.usage);
      return reply;
    },
  };
  // What was spent is told even when the forge fails halfway.
  const outcome = await work(task, { ...workshop, model: metered }).catch((error: unknown) => {
    if (error instanceof ServiceError) return failed(failureOf(error));
    throw error;
  });
  return { ...outcome, usage };
}

function failureOf(error: ServiceError): ModelFailure {
  const { transient, retryAfterMs } = error;
  return { kind: "unavailable", message: messageOf(error), transient, retryAfterMs };
}

async function work(task: FixTask, workshop: Workshop): Promise<Outcome> {
  const { model, sources, unpack, sandbox, mask } = workshop;
  const overlay = new Overlay({ sources, links: () => linksIn(unpack), forbidden: forbiddenPaths(task) });
  for (const { path, text } of task.revision?.edits ?? []) {
    const refusal = await overlay.save(path, text);
    if (refusal) return gaveUp(`The pull request's change to ${path} cannot be kept: ${refusal}.`, [], mask);
  }
  const issue = await aboutIssue(task, mask);
  if (!sandbox) return tryUntilAccepted({ task, workshop, overlay, issue, testing: undefined });

  // First, so that a sandbox that does not work costs no call to the model.
  const run = testRunner(sandbox, unpack);
  const baseline = await run([]);
  if (baseline.result === "broken" || baseline.result === "timed-out") return sandboxFailed(baseline, mask);

  const failingAlready = baseline.result === "failed" ? baseline.output : undefined;
  const attempt = (isBug: boolean) =>
    tryUntilAccepted({ task, workshop, overlay, issue, testing: { run, failingAlready, isBug } });
  // Asking again would let a revision drop the test that proved the fix.
  if (task.revision?.isBugFix) return attempt(true);
  const turns = [{ role: "user" as const, text: issue }];
  const kind = await askFor(model, { system: KIND_SYSTEM, turns, name: "issue_kind" }, IssueKind);
  return "failure" in kind ? failed(kind.failure) : attempt(kind.answer.asksFor === "bugfix");
}
