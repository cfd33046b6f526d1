import { changeFromPatch, MAX_DIFF_BYTES } from "../../adapters/forge/diff/patch-file.ts";
import { openCheckout } from "../../adapters/forge/git/repository.ts";
import type { Tree } from "../../adapters/forge/port.ts";
import { modelsFromEnv } from "../../adapters/model/from-env.ts";
import { proofSandboxFromEnv } from "../../adapters/sandbox/from-env.ts";
import type { Unpack } from "../../adapters/sandbox/port.ts";
import { UsageError } from "../../domain/errors.ts";
import { RepositoryFiles } from "../../policy/load.ts";
import { type ConfigOption, configuredPolicy } from "../config.ts";
import type { Host } from "../host.ts";
import { readInput } from "../input.ts";
import { lessonsIfStored } from "../lessons.ts";
import { progress } from "../output.ts";
import { openTarget, type RepoOption } from "../target.ts";
import { type ReviewRequest, review } from "./review.ts";

export type ReviewOptions = ConfigOption &
  RepoOption & { base?: string; diff?: string; title?: string; rulesOnly?: boolean };

type Found = Omit<ReviewRequest, "guidance" | "policy" | "models"> & {
  defaultBranch: Tree | undefined;
  /** Gives a way to copy the head, if its code may run. */
  runnable?(): Promise<Unpack | undefined>;
};

/** Reviews a pull request, a saved diff or the working branch, by its repository's policy. */
export async function reviewTarget(host: Host, target: string | undefined, options: ReviewOptions) {
  const models = options.rulesOnly ? undefined : modelsFromEnv(host.env);
  const override = await configuredPolicy(host, options);
  const sandbox = proofSandboxFromEnv(host.env);
  const { change, defaultBranch, runnable, ...found } = await findChange(
    host,
    target,
    options,
    models !== undefined,
  );
  const files = new RepositoryFiles(defaultBranch);
  const policy = override ?? (await files.policy());
  const unpack = sandbox && (await runnable?.());
  const onStart = () => progress(host, `Running tests in ${sandbox?.name}…`);
  const proving = sandbox && unpack && { sandbox, unpack, now: host.now, onStart };
  if (models && (found.shareable ?? change).diff.files.length > 0)
    progress(host, `Reviewing with ${models.main.name}…`);
  const titled = { ...change, title: options.title ?? change.title };
  return review(host, {
    ...found,
    change: titled,
    guidance: await files.guidance(policy),
    policy,
    models,
    proving,
  });
}

async function findChange(
  host: Host,
  target: string | undefined,
  options: ReviewOptions,
  hasModel: boolean,
): Promise<Found> {
  if (target !== undefined) {
    const { forge, number } = await openTarget(host, target, options);
    const { pull } = await forge.pulls.snapshot(number);
    return {
      change: await forge.pulls.change(pull),
      defaultBranch: await forge.files.defaultBranch(),
      sources: forge.files.sources(pull.head),
      lessons: hasModel ? await lessonsIfStored(host, forge) : [],
      async runnable() {
        const { mayRunPull } = await import("./admitted.ts");
        if (!(await mayRunPull(host, forge, pull, options))) return undefined;
        return (folder) => forge.files.unpack(pull.head, folder);
      },
    };
  }
  if (options.diff !== undefined) {
    const { bytes, place } = await readInput(host, options.diff, MAX_DIFF_BYTES);
    const change = changeFromPatch(bytes, place);
    // A diff needs neither git nor a repository, but inside one it meets that repository's policy.
    const checkout = await openCheckout(host.cwd).catch(() => undefined);
    return { change, defaultBranch: await checkout?.defaultBranch() };
  }
  const checkout = await openCheckout(host.cwd);
  if (!checkout) {
    throw new UsageError({
      place: host.cwd,
      problem: "not in a git repository",
      cure: "Run it in a checkout, or give --diff FILE or a pull request.",
    });
  }
  const { shareable, keptBack, ...change } = await checkout.change(options.base);
  return {
    change,
    shareable,
    keptBack,
    defaultBranch: await checkout.defaultBranch(options.base),
    sources: checkout.sources(),
    runnable: async () => checkout.unpack,
  };
}
