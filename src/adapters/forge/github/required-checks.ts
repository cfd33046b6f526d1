import { z } from "zod";
import type { PullSnapshot } from "../../../domain/pull.ts";
import type { Client } from "./client.ts";
import type { GraphqlFault } from "./failure.ts";
import { allPages, isUnder, PAGE_INFO, pageOf, queryPull } from "./query.ts";
import { required } from "./vocabulary.ts";

const rulesField = (paging: string) => `rules(first: 100 ${paging}) {
  ${PAGE_INFO}
  nodes { parameters {
    ... on RequiredStatusChecksParameters {
      strictRequiredStatusChecksPolicy requiredStatusChecks { context integrationId }
    }
    ... on PullRequestParameters { dismissStaleReviewsOnPush requiredReviewThreadResolution }
  } }
}`;

// Classic protection is read twice over: only an admin may read `branchProtectionRule`,
// and `refUpdateRule` holds only what is enforced on the reader, which an admin may be spared.
export const PROTECTION_FIELDS = `protectedRef: baseRef {
  refUpdateRule { requiredStatusCheckContexts requiresConversationResolution }
  branchProtectionRule {
    dismissesStaleReviews requiresConversationResolution
    requiresStatusChecks requiresStrictStatusChecks requiredStatusChecks { context app { databaseId } }
  }
  ${rulesField("")}
}`;

const RulesetCheck = z
  .object({ context: z.string(), integrationId: z.number().nullable() })
  .transform(({ context, integrationId }) => required(context, integrationId));

const ClassicCheck = z
  .object({ context: z.string(), app: z.object({ databaseId: z.number() }).nullable() })
  .transform(({ context, app }) => required(context, app?.databaseId));

const Rules = pageOf(
  z
    .object({
      parameters: z
        .object({
          requiredStatusChecks: z.array(RulesetCheck).optional(),
          strictRequiredStatusChecksPolicy: z.boolean().optional(),
          dismissStaleReviewsOnPush: z.boolean().optional(),
          requiredReviewThreadResolution: z.boolean().optional(),
        })
        .nullable(),
    })
    .nullable()
    .transform((rule) => rule?.parameters ?? {}),
);

export const ProtectionNode = z
  .object({
    refUpdateRule: z
      .object({
        requiredStatusCheckContexts: z.array(z.string()).nullable(),
        requiresConversationResolution: z.boolean(),
      })
      .nullable(),
    branchProtectionRule: z
      .object({
        dismissesStaleReviews: z.boolean(),
        requiresConversationResolution: z.boolean(),
        requiresStatusChecks: z.boolean(),
        requiresStrictStatusChecks: z.boolean(),
        requiredStatusChecks: z.array(ClassicCheck).nullable(),
      })
      .nullable(),
    rules: Rules.nullable(),
  })
  .nullable();

export async function readRequirements(
  client: Client,
  number: number,
  ref: z.infer<typeof ProtectionNode>,
  faults: GraphqlFault[],
): Promise<
  Pick<PullSnapshot, "requiredChecks" | "dismissesApprovals" | "threadResolution" | "mustBeUpToDate">
> {
  const failed = faults.some(
    (fault) => isUnder(fault, "protectedRef") && !isUnder(fault, "branchProtectionRule"),
  );
  if (failed || !ref) return { requiredChecks: undefined, threadResolution: "unknown" };

  const nextRules = async (after: string) => {
    const fields = `baseRef { ${rulesField("after: $after")} }`;
    const schema = z.object({ baseRef: z.object({ rules: Rules }) });
    return (await queryPull(client, number, { fields, after, schema })).data.baseRef.rules;
  };
  const rules = ref.rules ? await allPages(ref.rules, nextRules) : [];
  const fromRulesets = rules.flatMap((rule) => rule.requiredStatusChecks ?? []);
  const classic = ref.branchProtectionRule;
  const asAdmin = classic?.requiresStatusChecks ? classic.requiredStatusChecks : null;
  const asAnyone = ref.refUpdateRule?.requiredStatusCheckContexts?.map((name) => required(name));
  const all = [...(asAdmin ?? asAnyone ?? []), ...fromRulesets];
  const mustResolve =
    (classic ?? ref.refUpdateRule)?.requiresConversationResolution ||
    rules.some((rule) => rule.requiredReviewThreadResolution);
  // GitHub enforces it only beside a required check.
  const isStrict =
    (asAdmin?.length && classic?.requiresStrictStatusChecks) ||
    rules.some((rule) => rule.strictRequiredStatusChecksPolicy && rule.requiredStatusChecks?.length);
  return {
    ...(isStrict ? { mustBeUpToDate: true } : {}),
    threadResolution: mustResolve ? "required" : classic ? undefined : "unknown",
    requiredChecks: [...new Map(all.map((check) => [JSON.stringify(check), check])).values()],
    dismissesApprovals:
      classic?.dismissesStaleReviews || rules.some((rule) => rule.dismissStaleReviewsOnPush),
  };
}
