// One defect is one finding, in one reader's words.
import { blocks, type Finding, gravestFirst, isAboutSecurity } from "../../../domain/finding.ts";
import { isWordedAlike, sharesCode } from "../memory/identity.ts";
import type { Claim } from "./claim.ts";

/** Joins what is plainly one defect. The second opinion rules on the rest of what blocks. */
export function merged(claims: Claim[]): Claim[] {
  const kept: Claim[] = [];
  for (const claim of claims.toSorted(bestFirst)) {
    const at = kept.findIndex((lead) => saysAgain(claim, lead));
    const lead = kept[at];
    if (lead) kept[at] = absorbed(lead, claim);
    else kept.push(claim);
  }
  return kept;
}

/** The gravest, then the one that comes with its fix, then the fullest. */
function bestFirst({ finding: one }: Claim, { finding: other }: Claim): number {
  return (
    gravestFirst(one, other) ||
    Number(other.suggestion !== undefined) - Number(one.suggestion !== undefined) ||
    other.message.length - one.message.length
  );
}

function saysAgain({ finding, from, flaw }: Claim, lead: Claim): boolean {
  if (finding.path !== lead.finding.path || flaw !== lead.flaw) return false;
  const isOtherReader = from.name !== lead.from.name;
  const isAlike = isWordedAlike(finding, lead.finding);
  // One reader who says the same of two places means two defects.
  if (finding.quote === undefined || lead.finding.quote === undefined)
    return isAlike && (isOtherReader || finding.quote === lead.finding.quote);
  if (!sharesCode(finding, lead.finding)) return false;
  return isAlike || (isOtherReader && (finding.source === lead.finding.source || !blocks(finding)));
}

/** The lead's words and place, with the weight of both. */
export function absorbed(lead: Claim, { finding, seconded, evidence }: Claim): Claim {
  const { severity } = gravestFirst(finding, lead.finding) < 0 ? finding : lead.finding;
  const others = new Set([...lead.seconded, finding.message, ...seconded]);
  others.delete(lead.finding.message);
  const source = weightierSource(lead.finding, finding);
  const cited = lead.evidence && [...lead.evidence, ...(evidence ?? [])];
  return { ...lead, finding: { ...lead.finding, severity, source }, evidence: cited, seconded: [...others] };
}

/** An alarm about security or malice is guarded as other findings are not, so it keeps its aspect. */
export function weightierSource(lead: Finding, other: Finding): string {
  const isAlarm = blocks(other) && isAboutSecurity(other);
  return isAlarm && lead.source !== "model:intent" ? other.source : lead.source;
}
