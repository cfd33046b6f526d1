import { UsageError } from "../domain/errors.ts";
import { RepoContext } from "../engine/repo-context.ts";
import { explainFix } from "../fixes/item.ts";
import { explainIssue } from "../issues/item.ts";
import { explainPull } from "../pulls/explain.ts";
import { openPullsOf } from "../pulls/open-pulls.ts";
import type { ConfigOption } from "./config.ts";
import type { Host } from "./host.ts";
import { openTarget, type RepoOption } from "./target.ts";
import { withWiring } from "./wiring.ts";

/** Each decision on a pull request or an issue, with its reason. */
export async function explain(host: Host, target: string | undefined, options: ConfigOption & RepoOption) {
  const { forge, number } = await openTarget(host, target, options);
  return withWiring(host, { ...options, onlyReads: true }, async (wire) =>
    explainEither(await RepoContext.open(await wire(forge)), number),
  );
}

/** Pull requests and issues share one series of numbers. */
async function explainEither(repo: RepoContext, number: number) {
  try {
    // The gate of one pull request depends on the other open ones.
    await openPullsOf(repo).list();
    return await explainPull(repo, number);
  } catch (notAPull) {
    if (!(notAPull instanceof UsageError)) throw notAPull;
    const issue = await explainIssue(repo, number).catch((error: unknown) => {
      throw error instanceof UsageError ? notAPull : error;
    });
    return { ...issue, fix: await explainFix(repo, number) };
  }
}
