import { abilityOf } from "../adapters/forge/port.ts";
import { readSavedIssue } from "../adapters/forge/saved/issue.ts";
import { MAX_SAVED_BYTES } from "../adapters/forge/saved/json.ts";
import { isNamed } from "../domain/account.ts";
import { UsageError } from "../domain/errors.ts";
import { conversationOf, savedParticipants } from "../issues/conversation.ts";
import { explainIssue } from "../issues/item.ts";
import { type Next, nextStep } from "../issues/next.ts";
import { DEFAULT_POLICY } from "../policy/schema.ts";
import { type ConfigOption, configuredPolicy } from "./config.ts";
import type { Host } from "./host.ts";
import { readInput } from "./input.ts";
import { openTarget, type RepoOption } from "./target.ts";
import { withRepo } from "./wiring.ts";

type IssueOptions = ConfigOption & RepoOption & { from?: string; bot?: string };

/** What Reeve would do next on an issue. It asks no model and writes nothing. */
export async function nextOnIssue(host: Host, target: string | undefined, options: IssueOptions) {
  if (target !== undefined && options.from === undefined) return nextOnForge(host, target, options);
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
  const conversation = conversationOf(saved, savedParticipants(saved, options.bot, policy), false);
  return nextStep(conversation, policy, host.now());
}

async function nextOnForge(host: Host, target: string, { bot, ...options }: IssueOptions): Promise<Next> {
  const { forge, number } = await openTarget(host, target, options, "issue");
  // Whoever asks may hold another token than Reeve does.
  const { comments } =
    bot === undefined ? { comments: [] } : await abilityOf(forge, "issues").snapshot(number);
  const self = comments.find(({ author }) => author && bot && isNamed(author, bot))?.author ?? forge.self;
  return withRepo(host, { ...forge, self }, { ...options, onlyReads: true }, async (repo) => {
    if (repo.setup.fault) throw repo.setup.fault;
    return (await explainIssue(repo, number)).next;
  });
}
