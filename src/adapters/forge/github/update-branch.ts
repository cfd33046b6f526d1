import type { Outcome } from "../port.ts";
import { CANNOT_UPDATE } from "../refusals.ts";
import type { Client } from "./client.ts";
import { type GitHubError, onStatus } from "./failure.ts";

const UPDATE = "PUT /repos/{owner}/{repo}/pulls/{pull_number}/update-branch";

const REFUSALS: [RegExp, string][] = [
  [/expected head sha/i, CANNOT_UPDATE.moved],
  [/conflict/i, CANNOT_UPDATE.conflict],
  [
    /workflow/i,
    "The update changes a workflow. Give the token or App the workflow permission, or update it by hand.",
  ],
  [/permission|not accessible/i, CANNOT_UPDATE.forbidden],
];

export function updateBranch(client: Client, number: number, expectedHead: string): Promise<Outcome> {
  return client
    .write(UPDATE, { pull_number: number, expected_head_sha: expectedHead })
    .then(() => ({ done: true }), onStatus([403, 422], outcomeOf));
}

function outcomeOf({ said }: GitHubError): Outcome {
  if (/no new commits/i.test(said)) return { done: true };
  const known = REFUSALS.find(([words]) => words.test(said))?.[1];
  return {
    done: false,
    refusal: known ?? `GitHub refused to update its branch: ${said}. Update it by hand.`,
  };
}
