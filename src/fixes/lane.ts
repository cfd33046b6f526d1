import { digest } from "../domain/digest.ts";
import { UsageError } from "../domain/errors.ts";
import { fixedIssue } from "../domain/fix-branch.ts";
import type { PullRequest } from "../domain/pull.ts";
import type { Candidate, Lane } from "../engine/pass.ts";
import type { Steward } from "../engine/repo-context.ts";
import { pullRecord } from "../pulls/record.ts";
import { agendaOf, putOnAgenda, takeOffAgenda } from "./agenda.ts";
import { type FixPlan, settleFix } from "./item.ts";
import { isReopened } from "./observe.ts";
import { fixRecord } from "./record.ts";

/** Its items go by the numbers of their issues. */
export const fixLane: Lane<FixPlan> = {
  // Each runs an agent and a test suite.
  concurrency: 1,
  async settle(steward, issue) {
    const { wiring } = steward;
    // First, so that a reopened fix is not lost if the run dies while it goes on.
    if (!wiring.dryRun && !(await agendaOf(wiring)).has(issue))
      await putOnAgenda(wiring, (await wiring.forge.issues.snapshot(issue)).issue);
    const sightings = (await agendaOf(wiring)).get(issue) ?? [];
    const settled = await settleFix(steward, issue).catch(async (error: unknown) => {
      // The issue has been deleted, or its record cannot be read. That is reported once.
      if (error instanceof UsageError) await takeOffAgenda(wiring, issue, sightings);
      throw error;
    });
    const { state } = settled.plan;
    if (state === "none" || state === "ended") await takeOffAgenda(wiring, issue, sightings);
    return settled;
  },
  async candidates(steward) {
    if (steward.setup.fault) return [];
    const agenda = await agendaOf(steward.wiring);
    const issueOf = (pull: PullRequest) => fixedIssue(pull, steward.wiring.forge.repository);
    // The pull requests' own lane has listed them, so a repository with no fix costs no request here.
    const hasFix = agenda.size > 0 || steward.openPulls.find((pull) => issueOf(pull) !== undefined);
    const open = hasFix ? await steward.listOpenPulls() : [];
    const candidates: Candidate[] = [];
    for (const issue of new Set([...agenda.keys(), ...open.flatMap((pull) => issueOf(pull) ?? [])])) {
      if (!agenda.has(issue) && !(await isOwedAgain(steward, issue))) continue;
      const pulls = open.filter((pull) => issueOf(pull) === issue);
      const states = await Promise.all(pulls.map((pull) => stateOf(steward, pull)));
      candidates.push(await candidateOf(steward, issue, [agenda.get(issue), states]));
    }
    return candidates;
  },
  async candidate(steward, issue) {
    if (steward.setup.fault) return undefined;
    const isOwed = (await agendaOf(steward.wiring)).has(issue) || (await isOwedAgain(steward, issue));
    return isOwed ? candidateOf(steward, issue, undefined) : undefined;
  },
};

const recordOf = ({ wiring }: Steward, issue: number) =>
  fixRecord(wiring, issue)
    .load()
    .then(
      ({ value }) => value,
      () => undefined,
    );

/** A fix leaves the agenda when its pull request is closed, and that can be undone. */
async function isOwedAgain(steward: Steward, issue: number): Promise<boolean> {
  const record = await recordOf(steward, issue);
  return record !== undefined && isReopened(steward, record);
}

/** A finished review or a failed check changes the pull request's record, and nothing in the listing. */
async function stateOf({ wiring }: Steward, pull: PullRequest) {
  return [
    pull,
    (
      await pullRecord(wiring, pull.number)
        .load()
        .catch(() => undefined)
    )?.version,
  ];
}

async function candidateOf(steward: Steward, issue: number, state: unknown): Promise<Candidate> {
  const { job, shelved } = (await recordOf(steward, issue)) ?? {};
  return {
    number: issue,
    title: (job ?? shelved?.job)?.issue.title ?? "",
    fingerprint: digest([state, steward.setup.policy]),
  };
}
