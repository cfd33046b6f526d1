import { z } from "zod";
import { may } from "../policy/abilities.ts";
import type { Policy } from "../policy/schema.ts";
import { TrustSettings } from "../policy/trust-settings.ts";
import { Document, type DocumentKind, expendable, keyOf } from "./documents.ts";
import type { Wiring } from "./repo-context.ts";

const RepositoryRecord = z.object({
  format: z.literal(1),
  /** `owner/name` at the last pass. */
  slug: z.string().optional(),
  pullSign: z.enum(["#", "!"]).optional(),
  /** When Reeve first ran on it, dry runs aside. */
  firstSeenAt: z.string().optional(),
  /** A pull request that ended before this has been noted by a sweep, or is history and is never counted. */
  endingsSince: z.string().optional(),
  /** When Reeve first listed its issues, and which of the old ones were still active then. */
  issuesFirstSeen: z.object({ at: z.string(), active: z.array(z.number()) }).optional(),
  /** Since when comments on issues are read by the model. Older ones that had been left unanswered stay so. */
  repliesReadSince: z.string().optional(),
  /** The issues that were open at the last pass. */
  issues: z.array(z.number()).optional(),
  /** How the policy scored trust at the last pass, for readers that have no forge. */
  trust: expendable(TrustSettings),
  /** The commit of the default branch up to which reverts have been looked for. */
  revertsReadAt: z.string().optional(),
  /** What the last readable policy let Reeve say. A broken policy is announced no louder than that. */
  voice: z.object({ comment: z.boolean(), check: z.boolean() }),
});
export type RepositoryRecord = z.infer<typeof RepositoryRecord>;

export const REPOSITORY = "repository";
export const REPOSITORY_RECORD: DocumentKind<RepositoryRecord> = {
  schema: RepositoryRecord,
  empty: { format: 1, voice: { comment: true, check: true } },
};

export function repositoryRecord({ store, forge }: Pick<Wiring, "store" | "forge">) {
  return new Document(store, keyOf(forge, REPOSITORY), REPOSITORY_RECORD);
}

/** Notes a pass, and gives the time of the first one. */
export async function noteRepository(
  wiring: Wiring,
  { policy, fault }: { policy: Policy; fault?: Error },
): Promise<number> {
  const document = repositoryRecord(wiring);
  const { owner, name } = wiring.forge.repository;
  const { pullSign } = wiring.forge;
  const now = wiring.now().toISOString();
  const { value } = await document.amend((record) => {
    const named = { ...record, slug: `${owner}/${name}`, ...(pullSign && { pullSign }) };
    const voice = { comment: may(policy, "comment"), check: may(policy, "check") };
    if (wiring.dryRun) return named;
    // What stands in for a broken policy is nobody's choice.
    return {
      ...named,
      firstSeenAt: record.firstSeenAt ?? now,
      endingsSince: record.endingsSince ?? now,
      ...(!fault && { voice, trust: policy.trust }),
    };
  });
  return Date.parse(value.firstSeenAt ?? now);
}
