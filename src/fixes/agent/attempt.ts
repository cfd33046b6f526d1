import { isDeepStrictEqual } from "node:util";
import { editTools } from "../../adapters/model/edit-tools.ts";
import type { Model, Turn } from "../../adapters/model/port.ts";
import { askFor } from "../../adapters/model/structured.ts";
import { messageOf, ServiceError } from "../../domain/errors.ts";
import { addUsage, type ModelFailure, NO_USAGE } from "../../domain/review.ts";
import { forbiddenPaths, steeringRoles } from "../../policy/forbidden-paths.ts";
import { type RunTests, testRunner } from "../../proof/runs.ts";
import { failed, gaveUp, plainLine, plainText, sandboxFailed } from "./outcomes.ts";
import { linksIn, Overlay, without } from "./overlay.ts";
import { checkedPatch } from "./patch.ts";
import { aboutIssue, aboutProject, aboutWork } from "./prompt.ts";
import { changesTestRun, hasTestAndFix, prove, testsIn, testTool } from "./proof.ts";
import { fixSystem, IssueKind, KIND_SYSTEM, Report } from "./questions.ts";
import type { Attempt, FixTask, Outcome, Rejection, Workspace } from "./task.ts";

type Work = {
  task: FixTask;
  workspace: Workspace;
  overlay: Overlay;
  /** The issue, as the model is shown it. */
  issue: string;
  /** There only with a sandbox. `failingAlready` is what the tests print, if they fail before any edit. */
  testing: { run: RunTests; failingAlready: string | undefined; isBug: boolean } | undefined;
};

const MAX_TRIES = 3;
const MAX_TITLE = 100;
const LIMITS = { steps: 30, callsPerStep: 20, bytes: 300_000 };
const FAILING_ALREADY =
  "The tests already failed before this patch, so their failure without the fix may have another cause.";
const CHANGES_TEST_RUN =
  "This patch deletes a test or changes a file that may decide how the tests are run, so check what their passing shows.";

/** Has an agent work on an issue or on findings, and gives the patch only if Reeve's own checks and test runs accept it. */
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
  const { model, unpack, sandbox, mask } = workspace;
  // A pull request's author can write instruction files, and a model that came upon them might obey.
  const sources = task.onPull ? without(steeringRoles(task), workspace.sources) : workspace.sources;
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
  if (baseline.result !== "passed" && baseline.result !== "failed") return sandboxFailed(baseline, mask);

  const failingAlready = baseline.result === "failed" ? baseline.output : undefined;
  const tryAs = (isBug: boolean) =>
    tryUntilAccepted({ task, workspace, overlay, issue, testing: { run, failingAlready, isBug } });
  // Asking again would let a revision drop the test that proved the fix.
  if (task.revision?.isBugFix) return tryAs(true);
  if (task.onPull) return tryAs(false);
  const turns = [{ role: "user" as const, text: issue }];
  const kind = await askFor(model, { system: KIND_SYSTEM, turns, name: "issue_kind" }, IssueKind);
  return "failure" in kind ? failed(kind.failure) : tryAs(kind.answer.asksFor === "bugfix");
}

const patchOf = ({ task, workspace, overlay }: Work) =>
  checkedPatch(overlay.edits(), task.settings, (patch) => workspace.objections(patch));

/** Each try is a fresh conversation over the same checkout, and is told why the last was not accepted. */
async function tryUntilAccepted(work: Work): Promise<Outcome> {
  const { task, workspace, overlay, testing } = work;
  const { model, mask } = workspace;
  const system = fixSystem(task, testing !== undefined);
  const tools = editTools(overlay, mask, testing && testTool(() => patchOf(work), testing.run, mask));
  const shared = `${await aboutProject(task, mask)}\n\n${work.issue}`.trim();
  const atFirst = overlay.edits();
  const tried: string[] = [];
  let isBugFix = testing?.isBug ?? false;
  let rejection: Rejection | undefined;

  while (tried.length < MAX_TRIES) {
    const soFar = { files: overlay.edits(), left: task.revision?.left, isBugFix, rejection };
    const turns: Turn[] = [
      { role: "user", text: shared, isShared: true },
      { role: "user", text: await aboutWork({ ...soFar, failingAlready: testing?.failingAlready }, mask) },
    ];
    const asked = await askFor(model, { system, turns, name: "fix", tools, limits: LIMITS }, Report);
    if ("failure" in asked) return failed(asked.failure);
    const report = asked.answer;
    const isUnrevised = task.revision && isDeepStrictEqual(overlay.edits(), atFirst);
    if (report.outcome === "give-up" || isUnrevised) return gaveUp(report.summary, tried, mask);

    // The agent's word can make it a bug fix, and can never take that back.
    if (!task.onPull) isBugFix ||= report.kind === "bugfix";
    // A finding is on code that has not shipped, so its fix needs no test. One that it has must prove it.
    const isToProve = isBugFix || (report.kind === "bugfix" && hasTestAndFix(overlay.edits()));
    const judged = await judge(work, report, isToProve);
    if ("result" in judged) return judged;
    rejection = judged;
    tried.push(`${await titleOf(work, report)}: ${rejection.reasons.join(" ")}`);
  }
  return gaveUp(`None of ${MAX_TRIES} tries gave a patch that passes Reeve's checks.`, tried, mask);
}

async function judge(work: Work, report: Report, isBugFix: boolean): Promise<Outcome | Rejection> {
  const { testing } = work;
  const { mask } = work.workspace;
  const patch = await patchOf(work);
  if ("refusals" in patch) return { reasons: patch.refusals };
  const proved = testing ? await prove(patch.edits, isBugFix, testing.run) : { proof: "untested" as const };
  if ("broken" in proved) return sandboxFailed(proved.broken, mask);
  if ("reasons" in proved) return proved;

  const { proof } = proved;
  const said = await plainText(report.summary, mask);
  const isInDoubt = proof === "fails-then-passes" && testing?.failingAlready !== undefined;
  const isWeakened = proof !== "untested" && changesTestRun(patch.edits);
  const summary = [said, isInDoubt && FAILING_ALREADY, isWeakened && CHANGES_TEST_RUN]
    .filter(Boolean)
    .join("\n\n");
  return {
    result: "patch",
    ...patch,
    title: await titleOf(work, report),
    summary,
    proof,
    tests: testsIn(patch.edits),
  };
}

async function titleOf({ task, workspace }: Work, { title }: Report): Promise<string> {
  const fallback = task.onPull ? "Address the review" : `Resolve issue ${task.issue.number}`;
  return (await plainLine(title, workspace.mask, MAX_TITLE)) || fallback;
}
