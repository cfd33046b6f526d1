import type { ItemAddress } from "../adapters/forge/port.ts";
import { UsageError } from "../domain/errors.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { explainFix } from "../fixes/item.ts";
import { explainPullFix } from "../fixes/on-pull/handler.ts";
import { explainIssue } from "../issues/item.ts";
import { explainPull } from "../pulls/explain.ts";
import { openPullsOf } from "../pulls/open-pulls.ts";
import type { ConfigOption } from "./config.ts";
import type { Host } from "./host.ts";
import { openTarget, type RepoOption } from "./target.ts";
import { withRepo } from "./wiring.ts";

/** Each decision on a pull request or an issue, with its reason. */
export async function explain(host: Host, target: string | undefined, options: ConfigOption & RepoOption) {
  const { forge, kind, number } = await openTarget(host, target, options, "either");
  return withRepo(host, forge, { ...options, onlyReads: true }, (repo) => explainEither(repo, number, kind));
}

/** With no `kind`, a pull request of that number comes before an issue. */
async function explainEither(repo: RepoContext, number: number, kind: ItemAddress["kind"] | undefined) {
  const asIssue = async () => ({
    ...(await explainIssue(repo, number)),
    fix: await explainFix(repo, number),
  });
  if (kind === "issue") return asIssue();
  try {
    // The gate of one pull request depends on the other open ones.
    await openPullsOf(repo).list();
    return { ...(await explainPull(repo, number)), fix: await explainPullFix(repo, number) };
  } catch (notAPull) {
    if (kind === "pull" || !(notAPull instanceof UsageError)) throw notAPull;
    return asIssue().catch((error: unknown) => {
      throw error instanceof UsageError ? notAPull : error;
    });
  }
}
