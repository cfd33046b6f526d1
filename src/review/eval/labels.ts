import type { Finding } from "../../domain/finding.ts";
import type { Verdict } from "../../domain/verdict.ts";
import { type Score, scoreOf } from "./score.ts";

/** A known defect. Its lines are numbered as a finding's are, and both are included. */
export type Label = { path: string; first: number; last: number; note: string };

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
  const expected = labels.map(({ path, first, note }) => ({
    text: `${path}:${first} ${note}`.trim(),
    counts: true,
  }));
  return scoreOf({ verdict, findings, expected, matches });
}

/** A nit does not, nor does a rule's advice, such as to fill in the description. */
function claimsDefect({ severity, source, needsPerson }: Finding): boolean {
  const isAdvice = severity === "minor" && source.startsWith("rule:") && !needsPerson;
  return severity !== "nit" && !isAdvice;
}

function distance({ path, line, anchor }: Finding, label: Label): number {
  if (path !== label.path) return Number.POSITIVE_INFINITY;
  return Math.max(label.first - (anchor?.endLine ?? line), line - label.last, 0);
}
