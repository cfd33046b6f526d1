import { z } from "zod";
import { digest } from "../text/digest.ts";

/** Worst first. */
export const SEVERITIES = ["blocker", "major", "minor", "nit"] as const;

export const Finding = z.object({
  /** Survives pushes, moved lines, rebases and rewording, for as long as the code that it is about does. */
  id: z.string(),
  /** Empty when the finding is about the title, the description or the change as a whole. */
  path: z.string(),
  /** In the new file; in the old one for a deleted file; 1 when it is about a whole file. */
  line: z.number(),
  severity: z.enum(SEVERITIES),
  /** `rule:<rule id>` or `model:<aspect>`. */
  source: z.string(),
  /** Plain text with secrets masked. It may quote a stranger, so escape it wherever it is shown. */
  message: z.string(),
  /** The code that it is about, as it stands in the file, with secrets masked. Code has checked that it is there. */
  quote: z.string().optional(),
  /** Set when `line` to `endLine` lie in one hunk, on the new side, so that a line comment can go there. */
  anchor: z.object({ endLine: z.number() }).optional(),
  /** Lines to put in place of `line` to `anchor.endLine`. Only with an anchor. */
  suggestion: z.string().optional(),
  /** Nothing for the author to fix: a maintainer has to look. */
  needsPerson: z.literal(true).optional(),
});
export type Finding = z.infer<typeof Finding>;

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
