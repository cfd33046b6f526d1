import type { RepoContext } from "../engine/repo-context.ts";
import { repositoryRecord } from "../engine/repository-record.ts";
import type { Ledger } from "./ledger.ts";
import { openLedger, reopenLedger } from "./open.ts";
import { revertsIn } from "./reverts.ts";
import { noteConsent } from "./sharing.ts";

const NEWEST_COMMITS = 50;

const opened = new WeakSet<RepoContext>();

/** Opens it only if no earlier call or pass has. */
export async function ledgerOf(repo: RepoContext): Promise<Ledger> {
  const ledger = opened.has(repo) ? reopenLedger(repo.wiring) : await openLedger(repo.wiring);
  opened.add(repo);
  return ledger;
}

/** Once a pass: takes in the policy on sharing, and reverts that were pushed with no pull request. */
export async function tendLedger(repo: RepoContext): Promise<void> {
  const { wiring, setup } = repo;
  if (setup.fault) return;
  const ledger = await openLedger(wiring);
  opened.add(repo);
  await noteConsent(ledger, setup.policy.trust);
  const document = repositoryRecord(wiring);
  const loaded = await document.load();
  const { revertsReadAt } = loaded.value;
  if (revertsReadAt === setup.commit) return;
  const { defaultBranch } = wiring.forge.repository;
  // On the first pass, Reeve has recorded no merge that a commit could revert.
  const commits =
    revertsReadAt === undefined ? [] : await wiring.forge.files.commits(defaultBranch, NEWEST_COMMITS);
  const known = commits.findIndex(({ id }) => id === revertsReadAt);
  for (const { id, message, at } of commits.slice(0, known < 0 ? undefined : known).reverse()) {
    await ledger.addReverts(revertsIn(message, ledger.slug, at, { commit: id }, wiring.forge.pullSign));
  }
  await document.amend((record) => ({ ...record, revertsReadAt: setup.commit }), loaded);
}
