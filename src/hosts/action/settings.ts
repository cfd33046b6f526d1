import { type Address, splitSlug } from "../../adapters/forge/address.ts";
import { sitesOf } from "../../adapters/forge/from-env.ts";
import { isPostgres } from "../../adapters/store/from-env.ts";
import type { Host } from "../../app/host.ts";
import { readInput } from "../../app/input.ts";
import type { Env } from "../../domain/env.ts";
import { UsageError } from "../../domain/errors.ts";

/** GitHub sends nothing above 25 MB. */
const LARGEST_EVENT_BYTES = 32 * 1024 * 1024;
const SECRET =
  /^(REEVE|ANTHROPIC|OPENAI|GOOGLE|CLAUDE|CODEX|AWS|AZURE)_\w*(KEY|TOKEN|SECRET|CREDENTIALS|TOKEN_BEDROCK)$/;
/** The job's own token, like an App's, starts with `ghs_`. */
const PERSONAL_TOKEN = /^(gh[pou]_|github_pat_)/;

const notFromARunner = (place: string, problem: string) =>
  new UsageError({
    place,
    problem,
    cure: "Run this as a step of a GitHub Actions workflow. Elsewhere, use `reeve run`.",
  });

export async function readEvent(host: Host): Promise<{ name: string; payload: unknown }> {
  const { GITHUB_EVENT_NAME: name, GITHUB_EVENT_PATH: path } = host.env;
  if (!name || !path) throw notFromARunner(name ? "GITHUB_EVENT_PATH" : "GITHUB_EVENT_NAME", "it is not set");
  const { bytes } = await readInput(host, path, LARGEST_EVENT_BYTES);
  try {
    return { name, payload: JSON.parse(new TextDecoder().decode(bytes)) };
  } catch {
    throw notFromARunner("GITHUB_EVENT_PATH", "the file is not JSON");
  }
}

export function addressOf({ GITHUB_REPOSITORY = "", GITHUB_API_URL }: Env): Address {
  const slug = splitSlug(GITHUB_REPOSITORY);
  if (!slug) throw notFromARunner("GITHUB_REPOSITORY", "it does not read OWNER/NAME");
  return { site: sitesOf({ GITHUB_API_URL })[0], ...slug };
}

/** A misspelt `true` must not let the writes go out. */
export function isDryRun(env: Env): boolean {
  const setting = env.REEVE_DRY_RUN?.trim().toLowerCase() || "false";
  if (setting === "true" || setting === "false") return setting === "true";
  throw new UsageError({
    place: "dry-run",
    problem: "it is neither true nor false",
    cure: "Give one of the two.",
  });
}

/** For an event that runs a branch's own workflow. Failing the job is how the maintainer hears of it. */
export function refuseSecrets(env: Env, event: string): void {
  const given = Object.keys(env).filter((name) => SECRET.test(name) && env[name]?.trim());
  if (isPostgres(env.REEVE_STORE?.trim() ?? "")) given.push("a database in REEVE_STORE");
  if ([env.GITHUB_TOKEN, env.GH_TOKEN].some((token = "") => PERSONAL_TOKEN.test(token.trim())))
    given.push("a personal token");
  if (given.length === 0) return;
  throw new UsageError({
    place: `on: ${event}`,
    problem: `this event runs the workflow as a branch has it, and the step was given ${given.join(", ")}`,
    cure:
      event === "workflow_dispatch"
        ? "Start it from the default branch."
        : "Take that trigger out of the workflow. `reeve init` writes one that needs only safe events.",
  });
}
