import { readSavedIssue } from "../../../adapters/forge/saved/issue.ts";
import { MAX_SAVED_BYTES } from "../../../adapters/forge/saved/json.ts";
import { type ConfigOption, configuredPolicy } from "../../../app/config.ts";
import { EXIT, type ExitCode, type Host } from "../../../app/host.ts";
import { readInput } from "../../../app/input.ts";
import { painter, printJson, printLines } from "../../../app/output.ts";
import type { RepoOption } from "../../../app/target.ts";
import { nextJson, nextText } from "../../../app/views/issue.ts";
import { UsageError } from "../../../domain/errors.ts";
import { type Next, nextStep } from "../../../issues/conversation/next.ts";
import { conversationOf, savedCast } from "../../../issues/turns.ts";
import { DEFAULT_POLICY } from "../../../policy/schema.ts";

export type IssueOptions = ConfigOption &
  RepoOption & { from?: string; bot?: string; now?: Date; json?: boolean };

export async function issue(
  host: Host,
  target: string | undefined,
  options: IssueOptions,
): Promise<ExitCode> {
  const clocked = { ...host, now: () => options.now ?? host.now() };
  const next = await decideFor(clocked, target, options);
  if (options.json) printJson(host, nextJson(next));
  else printLines(host, [nextText(next, painter(host))]);
  return EXIT.clear;
}

async function decideFor(host: Host, target: string | undefined, options: IssueOptions): Promise<Next> {
  if (target !== undefined && options.from === undefined)
    return (await import("./issue-live.ts")).nextOnForge(host, target, options);
  if (target !== undefined || options.from === undefined) {
    throw new UsageError({
      place: "reeve issue",
      problem: "it takes either an issue or --from FILE",
      cure: "Give one of them, as in owner/repo#123.",
    });
  }
  const policy = (await configuredPolicy(host, options)) ?? DEFAULT_POLICY;
  const { bytes, place } = await readInput(host, options.from, MAX_SAVED_BYTES);
  const saved = readSavedIssue(bytes, place);
  return nextStep(conversationOf(saved, savedCast(saved, options.bot, policy), false), policy, host.now());
}
