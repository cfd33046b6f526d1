import { fixedIssue } from "../../domain/fix-branch.ts";
import type { Written } from "../../engine/loop.ts";
import type { RepoContext, Wiring } from "../../engine/repo-context.ts";
import { observe as observePull } from "../../pulls/observe.ts";
import { openPullsOf } from "../../pulls/open-pulls.ts";
import { pushEdits } from "../../pulls/push/push.ts";
import { pullRecord } from "../../pulls/record.ts";
import { toldEnding } from "../endings.ts";
import { type FixRecord, fixRecord, type Job, type Pending, pushedAs } from "../record.ts";
import { commitMessage, notPushedText } from "./wording.ts";

/** Commits the patch to the pull request's branch, or else ends the job with a reply that holds it. */
export async function pushToPull(repo: RepoContext, job: Job, pending: Pending): Promise<Written<FixRecord>> {
  const { wiring } = repo;
  const { number } = job.issue;
  // While the agent worked, another pull request may have been opened from the same branch.
  await openPullsOf(repo).catchUp();
  const { value: record } = await pullRecord(wiring, number).load();
  const facts = await observePull(repo, await wiring.forge.pulls.snapshot(number), record);
  const outcome = await pushEdits(repo, facts, {
    id: job.order.id,
    head: job.base.commit,
    message: commitMessage(job, pending),
    edits: pending.edits,
  });
  if (outcome.result === "not-pushed") {
    const update = toldEnding(job, `The patch is posted. ${outcome.why}`, notPushedText(pending, outcome));
    return { outcome: "refused", detail: outcome.why, update };
  }
  const issue = fixedIssue(facts.pull, wiring.forge.repository);
  if (issue !== undefined) await handBack(wiring, issue, pending, outcome.commit);
  return { outcome: "done", update: pushedAs(job, outcome.commit, wiring.now()) };
}

/** On a pull request that Reeve opened, the issue's job takes the commit for its own, and so goes on revising. */
async function handBack(wiring: Wiring, issue: number, added: Pending, commit: string): Promise<void> {
  const adopted = (job: Job): Job => {
    const { pushed } = job;
    if (pushed?.commit !== added.parent) return job;
    const edits = [...new Map([...pushed.edits, ...added.edits].map((edit) => [edit.path, edit])).values()];
    // The first patch's failing test has not been run against this commit's fix.
    const proof = added.proof === "untested" ? "untested" : "passes";
    const at = wiring.now().toISOString();
    return { ...job, pending: undefined, pushed: { ...pushed, edits, proof, commit, at } };
  };
  await fixRecord(wiring, issue).amend((record) => {
    const { job, shelved } = record;
    if (job) return { ...record, job: adopted(job) };
    return shelved ? { ...record, shelved: { ...shelved, job: adopted(shelved.job) } } : record;
  });
}
