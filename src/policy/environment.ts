import type { Env } from "../domain/env.ts";
import { UsageError } from "../domain/errors.ts";
import type { Policy } from "./schema.ts";

/** What the operator's variables add to every repository's policy. */
export type PolicyAdditions = { allow: string[]; mergeMethod: Policy["merge"]["method"] };

export function additionsFrom(env: Env): PolicyAdditions {
  const allow = (env.ALLOWED_NON_WRITE_USERS ?? "").split(/[\s,]+/).filter(Boolean);
  if (allow.some((login) => login.includes("*"))) {
    throw new UsageError({
      place: "ALLOWED_NON_WRITE_USERS",
      problem: "`*` is refused",
      cure: "List logins, or set `admission.everyone: true` in the policy to review everyone's pull requests.",
    });
  }
  const method = env.AGENT_REVIEW_MERGE_METHOD?.trim().toLowerCase();
  return { allow, mergeMethod: method === "merge" || method === "rebase" ? method : undefined };
}

export function withAdditions(policy: Policy, { allow, mergeMethod }: PolicyAdditions): Policy {
  return {
    ...policy,
    admission: { ...policy.admission, allow: [...policy.admission.allow, ...allow] },
    merge: { ...policy.merge, method: policy.merge.method ?? mergeMethod },
  };
}
