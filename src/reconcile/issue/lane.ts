import { digest } from "../../domain/digest.ts";
import type { Issue } from "../../domain/issue.ts";
import { hasLabel } from "../../domain/labels.ts";
import type { Lane } from "../pass.ts";
import { repositoryRecord } from "../repository-record.ts";
import type { Steward } from "../steward.ts";
import { firstSight, isUntouched } from "./dormancy.ts";
import { type IssuePlan, settleIssue } from "./item.ts";

export const issueLane: Lane<IssuePlan> = {
  // A person is waiting on each reply, and one slow answer should not keep the others waiting.
  concurrency: 4,
  settle: settleIssue,
  async candidates(steward) {
    const { wiring, setup } = steward;
    const { enabled, labels, closeOnCompletion } = setup.policy.issues;
    if (!enabled || setup.fault) return [];
    const has = (issue: Issue, ...names: string[]) => names.some((name) => hasLabel(issue.labels, name));
    const isActive = (issue: Issue) => has(issue, labels.processing, labels.awaitingResponse);

    const open = await wiring.forge.issues.listOpen();
    const sight = await noteFirstSight(steward, open);
    const closed = await wiring.forge.issues.listRecentlyClosed();
    const isFresh = (issue: Issue) => !isUntouched(issue, sight, wiring.now());
    return [
      ...open.filter((issue) => isFresh(issue) || isActive(issue) || has(issue, labels.completed)),
      ...closed.filter(
        (issue) => isFresh(issue) && (isActive(issue) || (closeOnCompletion && has(issue, labels.completed))),
      ),
    ].map((issue) => ({
      number: issue.number,
      title: issue.title,
      fingerprint: digest([issue, setup.policy]),
    }));
  },
};

async function noteFirstSight({ wiring }: Steward, open: Issue[]) {
  const document = repositoryRecord(wiring);
  const { value } = wiring.dryRun
    ? await document.load()
    : await document.amend((record) => ({
        ...record,
        issuesFirstSeen: record.issuesFirstSeen ?? firstSight(open, wiring.now()),
      }));
  return value.issuesFirstSeen;
}
