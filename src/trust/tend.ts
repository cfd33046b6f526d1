import type { RepoContext } from "../engine/repo-context.ts";
import { repositoryRecord } from "../engine/repository-record.ts";
import { openLedger } from "./open.ts";
import { revertsIn } from "./reverts.ts";
import { noteConsent } from "./sharing.ts";

const NEWEST_COMMITS = 50;

/** Once a pass: takes in the policy on sharing, and reverts that were pushed with no pull request. */
export async function tendLedger({ wiring, setup }: RepoContext): Promise<void> {
  if (setup.fault) return;
  const ledger = await openLedger(wiring);
  await noteConsent(ledger, setup.policy.trust);
  const document = repositoryRecord(wiring);
  const { revertsReadAt } = (await document.load()).value;
  if (revertsReadAt === setup.commit) return;
  const { defaultBranch } = wiring.forge.repository;
  // At first sight the ledger holds nothing of Reeve's own that a commit could revert.
  const commits =
    revertsReadAt === undefined ? [] : await wiring.forge.files.commits(defaultBranch, NEWEST_COMMITS);
  const known = commits.findIndex(({ id }) => id === revertsReadAt);
  for (const { id, message, at } of commits.slice(0, known < 0 ? undefined : known).reverse()) {
    await ledger.addReverts(revertsIn(message, ledger.slug, at, { commit: id }));
  }
  await document.amend((record) => ({ ...record, revertsReadAt: setup.commit }));
}
