import { digest } from "../../domain/digest.ts";
import { UsageError } from "../../domain/errors.ts";
import { fixedIssue } from "../../domain/fix-branch.ts";
import type { PullRequest } from "../../domain/pull.ts";
import type { Candidate, Lane } from "../pass.ts";
import { pullRecord } from "../pull/record.ts";
import type { Steward } from "../steward.ts";
import { agendaOf, takeOffAgenda } from "./agenda.ts";
import { type FixPlan, settleFix } from "./item.ts";
import { fixRecord } from "./record.ts";

/** Its items go by the numbers of their issues. */
export const fixLane: Lane<FixPlan> = {
  // Each runs an agent and a test suite.
  concurrency: 1,
  async settle(steward, issue) {
    const { wiring } = steward;
    const sightings = (await agendaOf(wiring)).get(issue) ?? [];
    const settled = await settleFix(steward, issue).catch(async (error: unknown) => {
      // The issue has been deleted, or its record cannot be read. That is reported once.
      if (error instanceof UsageError) await takeOffAgenda(wiring, issue, sightings);
      throw error;
    });
    if (settled.plan.state === "none" || settled.plan.state === "ended")
      await takeOffAgenda(wiring, issue, sightings);
    return settled;
  },
  async candidates(steward) {
    const agenda = steward.setup.fault ? [] : [...(await agendaOf(steward.wiring))];
    const open = agenda.length > 0 ? await steward.listOpenPulls() : [];
    const candidates: Candidate[] = [];
    for (const [issue, sightings] of agenda) {
      const pulls = open.filter((pull) => fixedIssue(pull, steward.wiring.forge.repository) === issue);
      candidates.push(
        await candidateOf(steward, issue, [
          sightings,
          await Promise.all(pulls.map((pull) => stateOf(steward, pull))),
        ]),
      );
    }
    return candidates;
  },
  async candidate(steward, issue) {
    const isOwed = !steward.setup.fault && (await agendaOf(steward.wiring)).has(issue);
    return isOwed ? candidateOf(steward, issue, undefined) : undefined;
  },
};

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

async function candidateOf({ wiring, setup }: Steward, issue: number, state: unknown): Promise<Candidate> {
  const record = await fixRecord(wiring, issue)
    .load()
    .catch(() => undefined);
  return {
    number: issue,
    title: record?.value.job?.issue.title ?? "",
    fingerprint: digest([state, setup.policy]),
  };
}
