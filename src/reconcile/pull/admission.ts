import { isMaintainer } from "../../domain/account.ts";
import type { Policy } from "../../policy/schema.ts";
import type { Case } from "./facts.ts";

/** Whether the author's pull requests go to the model without a maintainer asking. */
export function isAdmitted({ pull: { author }, authorPermission }: Case, { admission }: Policy): boolean {
  if (!author) return false;
  if (isMaintainer(authorPermission) || admission.everyone) return true;
  return admission.allow.some((entry) => loginOf(entry) === author.login.toLowerCase());
}

/** `@name` and gh's `app/name` are accepted. A bare name never admits the App of that name, nor the reverse. */
function loginOf(entry: string): string {
  return entry
    .toLowerCase()
    .replace(/^@/, "")
    .replace(/^app\/(.+)$/, "$1[bot]");
}
