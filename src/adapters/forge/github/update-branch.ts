import type { Outcome } from "../port.ts";
import { CANNOT_UPDATE, type Cures, cureFor, DONE, notDone } from "../refusals.ts";
import type { Client } from "./client.ts";
import { outcomeOf } from "./failure.ts";

const UPDATE = "PUT /repos/{owner}/{repo}/pulls/{pull_number}/update-branch";

const UPDATE_REFUSALS: Cures = [
  [/expected head sha/i, CANNOT_UPDATE.moved],
  [/conflict/i, CANNOT_UPDATE.conflict],
  [
    /workflow/i,
    "The update changes a workflow. Give the token or App the workflow permission, or update it by hand.",
  ],
  [/permission|not accessible/i, CANNOT_UPDATE.forbidden],
];

export function updateBranch(client: Client, number: number, expectedHead: string): Promise<Outcome> {
  const write = client.write(UPDATE, { pull_number: number, expected_head_sha: expectedHead });
  return outcomeOf(write, [403, 422], ({ said }) => {
    if (/no new commits/i.test(said)) return DONE;
    return notDone(
      cureFor(said, UPDATE_REFUSALS) ?? `GitHub refused to update its branch: ${said}. Update it by hand.`,
    );
  });
}
