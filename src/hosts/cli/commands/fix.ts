import type { ConfigOption } from "../../../app/config.ts";
import { EXIT, type ExitCode, type Host } from "../../../app/host.ts";
import { painter, printJson, printLines, progress } from "../../../app/output.ts";
import { openTarget, type RepoOption } from "../../../app/target.ts";
import { FIX_VIEW } from "../../../app/views/fix.ts";
import { reportJson, reportText } from "../../../app/views/report.ts";
import { onceFree } from "../../../app/waiting.ts";
import { withWiring } from "../../../app/wiring.ts";
import { UsageError } from "../../../domain/errors.ts";
import { RepoContext } from "../../../engine/repo-context.ts";
import type { Attempt } from "../../../fixes/agent/attempt.ts";
import { fixLane } from "../../../fixes/lane.ts";
import { rehearseFix, requestFix } from "../../../fixes/request.ts";
import { proofText, STARTS_NO_CI } from "../../../fixes/wording.ts";
import { may } from "../../../policy/abilities.ts";
import { describeUsage } from "../../../review/wording.ts";
import { forTerminal } from "../../../text/terminal.ts";

type FixOptions = ConfigOption & RepoOption & { hint?: string; dryRun?: boolean; json?: boolean };

export async function fix(host: Host, target: string, options: FixOptions): Promise<ExitCode> {
  const { forge, number } = await openTarget(host, target, options);
  return withWiring(host, options, async (wire) => {
    const repo = await RepoContext.open(await wire(forge));
    const { wiring, setup } = repo;
    if (setup.fault) throw setup.fault;
    if (!wiring.models) {
      const cure = "Set ANTHROPIC_API_KEY, OPENAI_API_KEY or GOOGLE_GENERATIVE_AI_API_KEY, or REEVE_MODEL.";
      throw new UsageError({ place: "reeve fix", problem: "no model is set up", cure });
    }
    if (!options.dryRun && !may(setup.policy, "fix")) {
      const cure = "Add --dry-run, or set `abilities.fix: true`.";
      throw new UsageError({ place: "the policy", problem: "it lets Reeve push no fix", cure });
    }
    if (!wiring.sandbox) progress(host, "No sandbox is set up (REEVE_SANDBOX), so no test will run.");
    progress(host, `Working on #${number} with ${wiring.models.main.name}.`);
    return options.dryRun
      ? printAttempt(host, await rehearseFix(repo, number, options.hint, wiring.models.main), options)
      : propose(host, repo, number, options);
  });
}

async function propose(
  host: Host,
  repo: RepoContext,
  number: number,
  options: FixOptions,
): Promise<ExitCode> {
  const { repository, proposals } = repo.wiring.forge;
  await requestFix(repo, number, options.hint);
  const settled = await onceFree(host, () => fixLane.settle(repo, number));
  const { issue, state, record } = settled.plan;
  const slug = `${repository.owner}/${repository.name}`;
  const shown = {
    ...settled,
    result: "settled" as const,
    number,
    title: issue.title,
    repository: slug,
    fault: "",
  };
  if (options.json) printJson(host, reportJson(shown, FIX_VIEW));
  else printLines(host, reportText(shown, FIX_VIEW, painter(host)));
  if (state === "proposed" && !proposals.startsCi) progress(host, `Warning: ${STARTS_NO_CI}`);
  const isStuck =
    state === "stalled" ||
    state === "working" ||
    settled.done.some(({ outcome }) => outcome === "refused" || outcome === "failed");
  return isStuck || (state === "ended" && record.ending?.pull === undefined) ? EXIT.unfinished : EXIT.clear;
}

function printAttempt(host: Host, attempt: Attempt, { json }: FixOptions): ExitCode {
  const { result, usage } = attempt;
  if (result === "patch") {
    const { title, summary, proof, tests, diff } = attempt;
    progress(host, `${title}\n${summary}\n${proofText(attempt)}\nModel use: ${describeUsage(usage)}`);
    if (json) printJson(host, { result, title, summary, proof, tests, patch: diff, usage });
    // Anything but a terminal gets the exact bytes, for `git apply`.
    else host.stdout.write(host.stdout.isTTY ? forTerminal(diff) : diff);
    return EXIT.clear;
  }
  const { why, tried } =
    result === "gave-up"
      ? attempt
      : { why: [attempt.failure.message, attempt.detail].filter(Boolean).join(" "), tried: [] };
  if (json) printJson(host, { result, reason: why, tried, usage });
  else progress(host, [`No patch: ${why}`, ...tried.map((one) => `- ${one}`)].join("\n"));
  return EXIT.unfinished;
}
