import { digest } from "../text/digest.ts";
import type { Finding } from "./finding-schema.ts";
import { SEVERITIES } from "./severity.ts";

export type { Finding };

/** `subject` is whatever the finding is about: the id changes when that does. */
export function findingId({ source, path }: Pick<Finding, "source" | "path">, subject: unknown): string {
  return digest([source, path, subject]).slice(0, 8);
}

export function identified(finding: Omit<Finding, "id">, subject: unknown = finding.message): Finding {
  return { ...finding, id: findingId(finding, subject) };
}

/** Whether it stands in the way of an approval. */
export function isGrave({ severity }: Pick<Finding, "severity">): boolean {
  return severity === "blocker" || severity === "major";
}

/** Whether the author has to change something because of it. */
export function blocks(finding: Finding): boolean {
  return !finding.needsPerson && isGrave(finding);
}

/** Whether it is a model's, and about a security hole or malice. */
export function isAboutSecurity({ source }: Pick<Finding, "source">): boolean {
  return source === "model:security" || source === "model:intent";
}

/** By weight alone: what the author must fix, then what a maintainer must see, then the rest. */
export function gravestFirst(one: Finding, other: Finding): number {
  return (
    Number(blocks(other)) - Number(blocks(one)) ||
    SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity)
  );
}

export function worstFirst(one: Finding, other: Finding): number {
  return (
    SEVERITIES.indexOf(one.severity) - SEVERITIES.indexOf(other.severity) ||
    one.path.localeCompare(other.path, "en") ||
    one.line - other.line
  );
}
