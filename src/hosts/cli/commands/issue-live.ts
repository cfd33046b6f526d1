import type { Host } from "../../../app/host.ts";
import { openTarget } from "../../../app/target.ts";
import { withWiring } from "../../../app/wiring.ts";
import { isNamed } from "../../../domain/account.ts";
import { RepoContext } from "../../../engine/repo-context.ts";
import type { Next } from "../../../issues/conversation/next.ts";
import { explainIssue } from "../../../issues/item.ts";
import type { IssueOptions } from "./issue.ts";

export async function nextOnForge(
  host: Host,
  target: string,
  { bot, ...options }: IssueOptions,
): Promise<Next> {
  const { forge, number } = await openTarget(host, target, options);
  // Whoever asks may hold another token than Reeve does.
  const { comments } = bot === undefined ? { comments: [] } : await forge.issues.snapshot(number);
  const self = comments.find(({ author }) => author && bot && isNamed(author, bot))?.author ?? forge.self;
  return withWiring(host, { ...options, onlyReads: true }, async (wire) => {
    const repo = await RepoContext.open(await wire({ ...forge, self }));
    if (repo.setup.fault) throw repo.setup.fault;
    return (await explainIssue(repo, number)).next;
  });
}
