import type { PullRequest } from "../domain/pull.ts";
import type { Wiring } from "../engine/repo-context.ts";
import { withCommands } from "./commands/history.ts";
import { pullRecord, subjectOf } from "./record.ts";

/** The operator asking from the command line counts as `/reeve review` for the pull request as it stands. */
export async function requestReview(wiring: Wiring, pull: PullRequest): Promise<void> {
  const command = {
    id: `operator:${wiring.now().toISOString()}`,
    name: "review",
    argument: "",
    findings: [],
    isByAuthor: false,
    by: wiring.forge.self.login,
    accountId: wiring.forge.self.id,
    at: wiring.now().toISOString(),
    subject: subjectOf(pull),
    refusal: null,
  };
  await pullRecord(wiring, pull.number).amend((record) => withCommands(record, [command]));
}
