import { revertedBy } from "../../trust/reverts.ts";
import { repositoryRecord } from "../repository-record.ts";
import type { Steward } from "../steward.ts";
import { openLedger } from "./ledger.ts";

const NEWEST_COMMITS = 50;

/** A revert may be pushed straight to the default branch, with no pull request for Reeve to see. */
export async function noteReverts({ wiring, setup }: Steward): Promise<void> {
  const document = repositoryRecord(wiring);
  const { revertsReadAt } = (await document.load()).value;
  if (setup.fault || revertsReadAt === setup.commit) return;
  const { owner, name, defaultBranch } = wiring.forge.repository;
  // At first sight the ledger holds nothing of Reeve's own that a commit could revert.
  const commits =
    revertsReadAt === undefined ? [] : await wiring.forge.history.commits(defaultBranch, NEWEST_COMMITS);
  const known = commits.findIndex(({ id }) => id === revertsReadAt);
  const ledger = openLedger(wiring, setup.policy.trust);
  for (const { message, at } of commits.slice(0, known < 0 ? undefined : known).reverse()) {
    for (const target of revertedBy(message, `${owner}/${name}`)) await ledger.markReverted(target, at);
  }
  await document.amend((record) => ({ ...record, revertsReadAt: setup.commit }));
}
