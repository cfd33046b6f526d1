import { isDeepStrictEqual } from "node:util";
import { editTools } from "../../adapters/model/edit-tools.ts";
import type { Turn } from "../../adapters/model/port.ts";
import { askFor } from "../../adapters/model/structured.ts";
import { failed, gaveUp, plainLine, plainText, sandboxFailed } from "./outcomes.ts";
import type { Overlay } from "./overlay.ts";
import { checkedPatch } from "./patch.ts";
import { aboutProject, aboutWork } from "./prompt.ts";
import { changesTestRun, prove, type RunTests, testsIn, testTool } from "./proof.ts";
import { fixSystem, Report } from "./questions.ts";
import type { FixTask, Outcome, Rejection, Workspace } from "./task.ts";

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
  "The tests already failed before this patch, so their failure without the fix may have another cause than the issue.";
const CHANGES_TEST_RUN =
  "This patch deletes a test or changes a file that may decide how the tests are run, so check what their passing shows.";

const patchOf = ({ task, workspace, overlay }: Work) =>
  checkedPatch(overlay.edits(), task.settings, (patch) => workspace.objections(patch));

/** Each try is a fresh conversation over the same checkout, and is told why the last was not accepted. */
export async function tryUntilAccepted(work: Work): Promise<Outcome> {
  const { task, workspace, overlay, testing } = work;
  const { model, mask } = workspace;
  const system = fixSystem(task.settings, testing !== undefined);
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
    isBugFix ||= report.kind === "bugfix";
    const judged = await judge(work, report, isBugFix);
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
  return (await plainLine(title, workspace.mask, MAX_TITLE)) || `Resolve issue ${task.issue.number}`;
}
