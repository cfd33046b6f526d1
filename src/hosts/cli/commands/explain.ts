import type { ConfigOption } from "../../../app/config.ts";
import { EXIT, type ExitCode, type Host } from "../../../app/host.ts";
import { painter, printJson, printLines } from "../../../app/output.ts";
import { openTarget, type RepoOption } from "../../../app/target.ts";
import {
  explanationJson,
  explanationText,
  issueExplanationJson,
  issueExplanationText,
} from "../../../app/views/explanation.ts";
import { withWiring } from "../../../app/wiring.ts";
import { UsageError } from "../../../domain/errors.ts";
import { RepoContext } from "../../../engine/repo-context.ts";
import { explainFix } from "../../../fixes/item.ts";
import { explainIssue } from "../../../issues/item.ts";
import { explainPull } from "../../../pulls/explain.ts";
import { openPullsOf } from "../../../pulls/open-pulls.ts";

export type ExplainOptions = ConfigOption & RepoOption & { json?: boolean };

export async function explain(
  host: Host,
  target: string | undefined,
  options: ExplainOptions,
): Promise<ExitCode> {
  const { forge, number } = await openTarget(host, target, options);
  const found = await withWiring(host, { ...options, onlyReads: true }, async (wire) =>
    explainEither(await RepoContext.open(await wire(forge)), number),
  );
  const paint = painter(host);
  if (options.json) printJson(host, "pull" in found ? explanationJson(found) : issueExplanationJson(found));
  else printLines(host, "pull" in found ? explanationText(found, paint) : issueExplanationText(found, paint));
  return EXIT.clear;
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
