import { UsageError } from "../domain/errors.ts";
import { slugOf } from "../domain/pull.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { fixHandler } from "../fixes/handler.ts";
import { rehearseFix, requestFix } from "../fixes/request.ts";
import { may } from "../policy/abilities.ts";
import type { ConfigOption } from "./config.ts";
import type { Host } from "./host.ts";
import { progress } from "./output.ts";
import { openTarget, type RepoOption } from "./target.ts";
import { onceFree } from "./waiting.ts";
import { withRepo } from "./wiring.ts";

type FixOptions = ConfigOption & RepoOption & { hint?: string; dryRun?: boolean };

/** Has the agent fix an issue and proposes the patch. A dry run only gives the attempt. */
export async function fix(host: Host, target: string, options: FixOptions) {
  const { forge, number } = await openTarget(host, target, options, "issue");
  return withRepo(host, forge, options, async (repo) => {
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
      ? { attempt: await rehearseFix(repo, number, options.hint, wiring.models.main) }
      : propose(host, repo, number, options.hint);
  });
}

async function propose(host: Host, repo: RepoContext, number: number, hint: string | undefined) {
  const { repository, startsCi } = repo.wiring.forge;
  await requestFix(repo, number, hint);
  const settled = await onceFree(host, () => fixHandler.settle(repo, number));
  const { issue, state, record } = settled.plan;
  const isStuck =
    state === "stalled" ||
    state === "working" ||
    settled.done.some(({ outcome }) => outcome === "refused" || outcome === "failed");
  const about = { number, title: issue.title, repository: slugOf(repository) };
  return {
    look: { ...settled, ...about, kind: "fix", result: "settled", fault: "" } as const,
    lacksCi: state === "proposed" && !startsCi,
    isUnfinished: isStuck || (state === "ended" && record.ending?.pull === undefined),
  };
}
