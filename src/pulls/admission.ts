import { isMaintainer } from "../domain/account.ts";
import { isAtLeast } from "../domain/trust.ts";
import type { Policy } from "../policy/schema.ts";
import type { Case } from "./facts.ts";

/** Whether the author's pull requests go to the model without a maintainer asking. */
export function isAdmitted(item: Omit<Case, "record">, { admission }: Policy): boolean {
  const {
    pull: { author },
    authorPermission,
    trust,
  } = item;
  if (!author || isDistrusted(item)) return false;
  if (isMaintainer(authorPermission) || item.isFix || admission.everyone || trust.mark === "vouched")
    return true;
  if (admission.fromTier && isAtLeast(trust.tier, admission.fromTier)) return true;
  return admission.allow.some((entry) => loginOf(entry) === author.login.toLowerCase());
}

/** It outranks write access and every list. Only a maintainer's vouching outranks a low score. */
export function isDistrusted({ trust }: Pick<Case, "trust">): boolean {
  return trust.mark === "blocked" || (trust.tier === "untrusted" && trust.mark !== "vouched");
}

/** `@name` and gh's `app/name` are accepted. A bare name never admits the App of that name, nor the reverse. */
function loginOf(entry: string): string {
  return entry
    .toLowerCase()
    .replace(/^@/, "")
    .replace(/^app\/(.+)$/, "$1[bot]");
}
