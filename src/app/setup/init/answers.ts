import type { Forge } from "../../../adapters/forge/port.ts";
import { PROVIDERS } from "../../../adapters/model/providers.ts";
import { UsageError } from "../../../domain/errors.ts";
import { isAcceptedGlob } from "../../../policy/glob-lists.ts";
import type { Policy } from "../../../policy/schema.ts";

export type InitOptions = {
  yes?: boolean;
  mode?: Policy["mode"];
  mergeInto?: string[];
  withoutCi?: boolean;
  action?: string;
  image?: string;
  provider?: string;
  pullRequestTarget?: boolean;
  forge?: Forge["dialect"];
  templates?: boolean;
  offline?: boolean;
  force?: boolean;
};

export type Answers = ReturnType<typeof answersFrom>;

/** The flags, and for the rest whatever lets Reeve do least. */
export function answersFrom(options: InitOptions, env: Record<string, string | undefined>) {
  return {
    mode: options.mode ?? "assist",
    branches: branchesIn(options.mergeInto ?? []),
    noCi: options.withoutCi ?? false,
    upToDate: true,
    /** With none there is no workflow: any address made up here could be registered by a stranger. */
    action: options.action?.trim(),
    /** The same, for a job of GitLab CI. */
    image: options.image?.trim(),
    /** The name of the variable, and of the secret, that holds the model's key. */
    modelKey: modelKeyFor(options.provider, env),
    allowsPullRequestTarget: options.pullRequestTarget ?? false,
    templates: options.templates ?? false,
  };
}

/** Commas and spaces separate names, but a comma in braces belongs to its glob. */
export function branchesIn(lists: string[]): string[] {
  const names = lists.flatMap((list) => list.match(/(?:\{[^{}\s]*\}|[^\s,])+/g) ?? []);
  const wrong = names.find((name) => /^[-!]|[~^:\\\p{Cc}]|\.\./u.test(name) || !isAcceptedGlob(name));
  if (wrong === undefined) return [...new Set(names.map((name) => name.replace(/^refs\/heads\//, "")))];
  throw new UsageError({
    place: "--merge-into",
    problem: `${JSON.stringify(wrong)} is neither a branch's name nor a glob of names`,
    cure: "Write them as in main,release/*.",
  });
}

function modelKeyFor(provider: string | undefined, env: Record<string, string | undefined>): string {
  const wanted = provider ?? env.REEVE_MODEL?.trim().split("/")[0];
  const chosen =
    PROVIDERS.find(({ id }) => id === wanted) ??
    PROVIDERS.find(({ service }) => service && env[service.keyVariable]);
  return chosen ? (chosen.service?.keyVariable ?? "REEVE_MODEL_API_KEY") : "ANTHROPIC_API_KEY";
}
