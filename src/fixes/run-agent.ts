import { parseDiff } from "../adapters/forge/diff/parse.ts";
import type { Model } from "../adapters/model/port.ts";
import { budgeted } from "../budget/budgeted.ts";
import type { Change } from "../domain/change.ts";
import type { Edit } from "../domain/edit.ts";
import { isGrave } from "../domain/finding.ts";
import type { Sources } from "../domain/sources.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { runRules } from "../review/rules/run.ts";
import { attemptFix } from "./agent/attempt.ts";
import type { Attempt, FixTask, Workspace } from "./agent/task.ts";
import type { Job } from "./record.ts";

type Work = Pick<Job, "order" | "issue" | "onPull" | "base"> & Pick<FixTask, "revision">;

/** Holds a model to what is left of the job's budget, and of the day's. */
export function withinBudget(
  { wiring, setup: { policy } }: RepoContext,
  { order, issue, dollars }: Pick<Job, "order" | "issue" | "dollars">,
  model: Model,
): Model {
  return budgeted(model, {
    ...wiring,
    budget: { ...policy.budget, dollarsPerReview: Math.max(policy.fix.dollars - dollars, 0) },
    capName: `\`fix.dollars\` ($${policy.fix.dollars})`,
    author: order.by,
    isStranger: false,
    item: issue.number,
    purpose: "fix",
  });
}

/** Sets the agent to work on the job's commit. */
export function runAgent(
  { wiring, setup }: RepoContext,
  work: Work,
  { model, sandbox }: Pick<Workspace, "model" | "sandbox">,
): Promise<Attempt> {
  const { forge, mask } = wiring;
  const { policy, guidance } = setup;
  const { order, issue, onPull, base, revision } = work;
  const sources = forge.files.sources(base.commit);
  return attemptFix(
    { issue, onPull, hint: order.hint, guidance, settings: policy.fix, steering: policy.review, revision },
    {
      model,
      sources,
      unpack: (folder) => forge.files.unpack(base.commit, folder),
      sandbox,
      mask,
      async objections(patch) {
        const change = changeOf(patch, sources, base.branch);
        const findings = await runRules({ change, guidance, policy, mask });
        return findings.filter(isGrave).map(({ path, line, message }) => `${path}:${line}: ${message}`);
      },
    },
  );
}

function changeOf(
  { diff, edits }: { diff: string; edits: Edit[] },
  sources: Sources,
  target: string,
): Change {
  const texts = new Map(edits.map(({ path, text }) => [path, text]));
  return {
    title: "",
    description: undefined,
    target,
    diff: parseDiff(diff, "the agent's patch"),
    readBefore: sources.read,
    async readAfter(path) {
      const text = texts.get(path);
      if (text === undefined) return sources.read(path);
      return text === null ? undefined : Buffer.from(text);
    },
  };
}

/** The edits that turn one whole patch on `sources` into another. */
export async function changesBetween(before: Edit[], after: Edit[], sources: Sources): Promise<Edit[]> {
  const [had, has] = [before, after].map((edits) => new Map(edits.map(({ path, text }) => [path, text])));
  const changes = after.filter(({ path, text }) => had?.get(path) !== text);
  for (const { path } of before.filter((edit) => !has?.has(edit.path))) {
    const original = await sources.read(path);
    changes.push({ path, text: original ? Buffer.from(original).toString() : null });
  }
  return changes;
}
