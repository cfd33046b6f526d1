import type { ReevesJob, Workflow } from "./workflows.ts";

/** What an input holds when the workflow runs: the job's own token, something of the user's, or nothing. */
export type Value = "job" | "given" | "empty" | "unknown";

/** The names of the secrets that the job can read, in upper case. Undefined if they could not be listed. */
type SecretNames = Set<string> | undefined;

export const STARTS_NO_CI = "The job's own token starts no CI";
export const RISK_OF_STALE_MERGES = "two changes that pass alone can then break the target together";

/** Follows `a || b` to the first that is set. Whatever is no secret, such as a step's output, is taken to be. */
function resolve(input: string | undefined, secrets: SecretNames): Value {
  const terms = input?.replace(/^\s*\$\{\{|\}\}\s*$/g, "").split("||") ?? [];
  for (const term of terms.map((one) => one.trim().toUpperCase())) {
    const secret = /^SECRETS(?:\.|\[')(\w+)(?:'\])?$/.exec(term)?.[1];
    if (term === "GITHUB.TOKEN" || secret === "GITHUB_TOKEN") return "job";
    if (secret && !secrets) return "unknown";
    if (secret ? secrets?.has(secret) : !/^('')?$/.test(term)) return "given";
  }
  return "empty";
}

/** What Reeve acts with in this job. It is `empty` also with half of an App's credentials, which fails the run. */
export function credentialOf({ inputs, env }: ReevesJob, secrets: SecretNames): Value {
  const id = resolve(inputs["app-id"] ?? env.REEVE_APP_ID, secrets);
  const key = resolve(inputs["app-private-key"] ?? env.REEVE_APP_PRIVATE_KEY, secrets);
  const token = resolve(inputs.token ?? "github.token", secrets);
  if (key === "unknown") return token === "given" ? "given" : "unknown";
  if (key === "given") return id === "empty" ? "empty" : "given";
  // An id in a variable may well be unset, but one in a secret was seen.
  return id === "given" && /secrets/i.test(inputs["app-id"] ?? "") ? "empty" : token;
}

/** Names the secrets that the job reads already, or else the inputs to add. */
export function howToStartCi(job: ReevesJob | undefined): string {
  const [id, key, token] = ["app-id", "app-private-key", "token"].map(
    (input) => /secrets\.(?!GITHUB_TOKEN)(\w+)/i.exec(job?.inputs[input] ?? "")?.[1],
  );
  const app =
    id && key
      ? `store its id and key as the secrets ${id} and ${key}`
      : "give the step `app-id` and `app-private-key`";
  const personal = token ? `store a personal token as ${token}` : "give the step a personal token as `token`";
  return `Install a GitHub App and ${app}, or ${personal} (see Reeve's docs/action.md).`;
}

export const OR_MERGE_STALE = `Or, with no merge queue, set \`merge.upToDate: false\`: ${RISK_OF_STALE_MERGES}.`;

/** By the files alone: CI that serves a queue has to run on its event. */
export const hasMergeQueue = (workflows: Workflow[]) =>
  workflows.some(({ triggers }) => triggers.merge_group);
