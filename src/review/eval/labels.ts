import type { Change } from "../../domain/change.ts";
import type { Finding } from "../../domain/finding.ts";
import type { Lines } from "../../domain/history.ts";
import type { Verdict } from "../../domain/verdict.ts";
import { type Expected, type Score, scoreOf } from "./score.ts";

/** Its lines are numbered as a finding's are, and both are included. */
export type Place = Lines & { path: string };

/** A known defect. `fix` is the change that mended or reverted it. */
export type Label = { note: string; fix?: Pick<Change, "title" | "description" | "diff"> } & (
  | Place
  | { path?: string; first?: undefined }
);

/** Two readers seldom pin one defect on the very same line. */
const SLACK = 2;

/** Matches by place alone. Each finding reports at most one defect, the nearest. */
export function scoreByPlace(verdict: Verdict, labels: Label[]): Score {
  const findings = verdict.findings.filter(claimsDefect);
  const matches = findings.flatMap((finding, index) => {
    const distances = labels.map((label) => distance(finding, label));
    const nearest = distances.indexOf(distances.reduce((least, next) => Math.min(least, next), SLACK));
    return nearest === -1 ? [] : [{ finding: index, expected: nearest }];
  });
  return scoreOf({ verdict, findings, expected: labels.map(expectedOf), matches });
}

/** Any remark on the lines that a fix changed would match them, so there a place proves little. */
export const needsJudge = ({ first, fix }: Label) => first === undefined || fix !== undefined;

export function expectedOf({ path, first, note, fix }: Label): Expected {
  const place = [path, first].filter((part) => part !== undefined).join(":");
  return { text: `${place} ${note || (fix?.title ?? "")}`.trim(), counts: true, ...(fix && { fix }) };
}

/** A nit does not, nor does a rule's advice, such as to fill in the description. */
export function claimsDefect({ severity, source, needsPerson }: Finding): boolean {
  const isAdvice = severity === "minor" && source.startsWith("rule:") && !needsPerson;
  return severity !== "nit" && !isAdvice;
}

function distance({ path, line, anchor }: Finding, label: Label): number {
  if (label.first === undefined || path !== label.path) return Number.POSITIVE_INFINITY;
  return Math.max(label.first - (anchor?.endLine ?? line), line - label.last, 0);
}
