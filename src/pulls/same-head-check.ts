import type { CheckReport } from "../adapters/forge/port.ts";
import { ServiceError } from "../domain/errors.ts";
import type { RepoContext } from "../engine/repo-context.ts";
import { openPullsOf } from "./open-pulls.ts";

export class SameHeadChanged extends ServiceError {
  constructor() {
    super({ message: "The pull requests that share its head have changed. Try again.", transient: true });
  }
}

/** A success counts for every pull request at that commit, also one that came while the model was asked. */
export async function publishCheck(repo: RepoContext, commit: string, report: CheckReport): Promise<void> {
  const open = openPullsOf(repo);
  const sharers = () => open.at(commit).map(({ number, base }) => `${number} ${base}`);
  const judged = sharers();
  if (report.state === "success" && judged.length > 0) {
    await open.catchUp();
    if (sharers().some((sharer) => !judged.includes(sharer))) throw new SameHeadChanged();
  }
  await repo.wiring.forge.checks.publish(commit, report);
}
