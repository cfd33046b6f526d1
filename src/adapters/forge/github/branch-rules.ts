import { z } from "zod";
import type { RequiredCheck } from "../../../domain/pull.ts";
import { mayBeBranch } from "../names.ts";
import { noSuchBranch } from "../refusals.ts";
import type { Client } from "./client.ts";
import { onStatus } from "./failure.ts";
import { required } from "./vocabulary.ts";

const BRANCH = "/repos/{owner}/{repo}/branches/{branch}";

const ClassicChecks = z.object({
  enforcement_level: z.string().optional(),
  checks: z.array(z.object({ context: z.string(), app_id: z.number().nullable() })),
});

const Branch = z.object({
  name: z.string(),
  protection: z.object({ enabled: z.boolean().optional(), required_status_checks: ClassicChecks.optional() }),
});

const Classic = z.looseObject({
  required_status_checks: z.object({ strict: z.boolean().optional() }).optional(),
  required_pull_request_reviews: z
    .object({ required_approving_review_count: z.number().default(0) })
    .optional(),
  restrictions: z.object({}).optional(),
});
type Classic = z.infer<typeof Classic>;
const SwitchedOn = z.object({ enabled: z.literal(true) });

const Rule = z.object({
  type: z.string(),
  parameters: z
    .object({
      required_approving_review_count: z.number().optional(),
      strict_required_status_checks_policy: z.boolean().optional(),
      required_status_checks: z
        .array(z.object({ context: z.string(), integration_id: z.number().nullish() }))
        .optional(),
    })
    .optional(),
});

export const describeCheck = ({ name, appId }: RequiredCheck) =>
  `the check "${name}"${appId ? ` from App ${appId}` : ""}`;

const inWords = (key: string) => key.replaceAll("_", " ");

/** What classic protection and the active rulesets ask of a branch. `present` says it in sentences. */
export async function readBranchRules(client: Client, branch: string) {
  const found = mayBeBranch(branch) ? await client.find(BRANCH, { branch }, Branch) : undefined;
  // The old name of a renamed branch is redirected, and a rule for it would protect nothing.
  if (found?.name !== branch) throw noSuchBranch(client.slug, branch);
  const { enabled, required_status_checks: classic } = found.protection;
  // An older server, or a plan without rulesets, refuses the question.
  const rules = await client
    .list("/repos/{owner}/{repo}/rules/branches/{branch}", { branch }, Rule)
    .catch(onStatus([403, 404], () => []));
  const enforced = classic?.enforcement_level === "off" ? [] : (classic?.checks ?? []);
  const checks = [
    ...enforced.map(({ context, app_id }) => required(context, app_id)),
    ...rules
      .flatMap(({ parameters }) => parameters?.required_status_checks ?? [])
      .map(({ context, integration_id }) => required(context, integration_id)),
  ];
  const full: Classic | undefined = enabled ? await readClassic(client, branch) : {};
  const present = [
    ...checks.map((check) => `Requires ${describeCheck(check)}.`),
    ...describeClassic(full),
    ...rules
      .filter(({ type }) => type !== "required_status_checks")
      .map(({ type }) => `A ruleset has the rule "${inWords(type)}".`),
  ];
  const isStrict =
    full?.required_status_checks?.strict === true ||
    rules.some(({ parameters }) => parameters?.strict_required_status_checks_policy);
  return { checks, present: [...new Set(present)], approvals: approvalsOf(full, rules), isStrict };
}

/** Undefined for anyone but an admin. */
function readClassic(client: Client, branch: string): Promise<Classic | undefined> {
  return client.get(`${BRANCH}/protection`, { branch }, Classic).catch(onStatus([403, 404], () => undefined));
}

/** The strictest rule holds. Undefined if none is seen to ask for any, and one cannot be read. */
function approvalsOf(classic: Classic | undefined, rules: z.infer<typeof Rule>[]): number | undefined {
  const most = [classic?.required_pull_request_reviews, ...rules.map(({ parameters }) => parameters)].reduce(
    (known, rule) => Math.max(known, rule?.required_approving_review_count ?? 0),
    0,
  );
  return classic || most > 0 ? most : undefined;
}

function describeClassic(classic: Classic | undefined): string[] {
  if (!classic) return ["Has a protection rule, which only an admin can read in full."];
  const reviews = classic.required_pull_request_reviews;
  return [
    reviews && `Requires a pull request. Approvals needed: ${reviews.required_approving_review_count}.`,
    classic.required_status_checks?.strict && "Requires a pull request to be up to date.",
    classic.restrictions && "Limits who may push.",
    ...Object.entries(classic).map(
      ([key, value]) => SwitchedOn.safeParse(value).success && `Has "${inWords(key)}" on.`,
    ),
  ].filter((line) => typeof line === "string");
}
