import { blocks, type Finding, isAboutSecurity } from "../../../domain/finding.ts";
import type { DroppedFinding } from "../../../domain/review.ts";
import { unanchored } from "../memory/relocated.ts";
import type { Claim } from "./claim.ts";

/**
 * The claims that go on, and those that do not. A misquote or a persuaded second reading must not turn
 * an alarm into an approval, so a dropped one leaves a finding for a maintainer.
 */
export function sifted(claims: Claim[]): { kept: Claim[]; dropped: DroppedFinding[] } {
  const kept = claims.flatMap((claim) => {
    const { finding, flaw, excuse } = claim;
    const doubt = flaw ?? excuse;
    if (!doubt) return [claim];
    if (blocks(finding) && isAboutSecurity(finding))
      return [{ ...claim, finding: forPerson(finding, doubt) }];
    const message = `${finding.message} ${excuse}`;
    return flaw ? [] : [{ ...claim, finding: { ...finding, severity: "minor" as const, message } }];
  });
  return {
    kept,
    dropped: claims.flatMap(({ finding, flaw }) => (flaw ? [{ finding, reason: flaw }] : [])),
  };
}

function forPerson(finding: Finding, flaw: string): Finding {
  const message = `A maintainer has to judge a concern that is in doubt: ${finding.message} ${flaw}`;
  return { ...unanchored(finding), severity: "major", message, needsPerson: true };
}

/** The earlier findings in the list keep their places. */
export function withFewNits(findings: Finding[], maxNits: number) {
  const excess = new Set(findings.filter(({ severity }) => severity === "nit").slice(maxNits));
  const reason = `There are more nits than review.maxNits, which is ${maxNits}.`;
  return {
    findings: findings.filter((finding) => !excess.has(finding)),
    dropped: Array.from(excess, (finding) => ({ finding, reason })),
  };
}
