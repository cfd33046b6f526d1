// One defect is one finding, in one reader's words.
import { blocks, type Finding, gravestFirst, isAboutSecurity, isGrave } from "../../../domain/finding.ts";
import { isWordedAlike, sharesCode } from "../memory/identity.ts";
import { asksForTest, mayBeOne } from "../panel/tests.ts";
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

/** The gravest, then the one that has a place and a fix, then the fullest. */
function bestFirst({ finding: one }: Claim, { finding: other }: Claim): number {
  return (
    gravestFirst(one, other) ||
    Number(other.quote !== undefined) - Number(one.quote !== undefined) ||
    Number(other.suggestion !== undefined) - Number(one.suggestion !== undefined) ||
    other.message.length - one.message.length
  );
}

function saysAgain({ finding, from, flaw }: Claim, lead: Claim): boolean {
  if (finding.path !== lead.finding.path || flaw !== lead.flaw || !mayBeOne(finding, lead.finding))
    return false;
  const isOtherReader = from.name !== lead.from.name;
  const isAlike = isWordedAlike(finding, lead.finding);
  // One reader who says the same of two places means two defects.
  if (finding.quote === undefined || lead.finding.quote === undefined)
    return isAlike && (isOtherReader || finding.quote === lead.finding.quote);
  if (!sharesCode(finding, lead.finding)) return false;
  // Two objections to one line may be two defects, and clearing the lead would then lose the other.
  return isAlike || (isOtherReader && (asksForTest(finding) || !blocks(finding)));
}

/** The lead's words and place, with the weight of both. */
function absorbed(lead: Claim, { finding, seconded, evidence }: Claim): Claim {
  const { severity } = gravestFirst(finding, lead.finding) < 0 ? finding : lead.finding;
  const others = new Set([...lead.seconded, finding.message, ...seconded]);
  others.delete(lead.finding.message);
  const source = weightierSource(lead.finding, finding);
  const cited = lead.evidence && [...lead.evidence, ...(evidence ?? [])];
  return { ...lead, finding: { ...lead.finding, severity, source }, evidence: cited, seconded: [...others] };
}

/** An alarm about security or malice is guarded as other findings are not, so it keeps its aspect. */
export function weightierSource(lead: Finding, other: Finding): string {
  return isAlarm(other) && lead.source !== "model:intent" ? other.source : lead.source;
}

const isAlarm = (finding: Finding) => isGrave(finding) && isAboutSecurity(finding);

/** Joins each pair of ids, the first into the second. `open` holds the earlier findings that no claim repeats. */
export function joined(claims: Claim[], pairs: [string, string][], open: Finding[]): Claim[] {
  const byId = new Map(claims.map((claim) => [claim.finding.id, claim]));
  const wentInto = new Map<string, string>();
  const leadOf = (id: string): string => {
    const next = wentInto.get(id);
    return next === undefined ? id : leadOf(next);
  };
  for (const pair of pairs) {
    const ids = pair.map(leadOf);
    const from = ids.map((id) => byId.get(id)).find(Boolean)?.from;
    const [one, other] = ids.map((id): Claim | undefined => {
      const finding = open.find((earlier) => earlier.id === id);
      return (
        byId.get(id) ?? (finding && from && { finding, from, evidence: [], seconded: [], repeats: finding })
      );
    });
    if (!one || !other || ids[0] === ids[1]) continue;
    // What is already open keeps its thread, and what was excused leads nothing that stands.
    const [own, lead] = one.repeats || (other.excuse && !one.excuse) ? [other, one] : [one, other];
    if (!mayJoin(own, lead)) continue;
    byId.set(lead.finding.id, own.excuse && !lead.excuse ? lead : absorbed(lead, own));
    byId.delete(own.finding.id);
    wentInto.set(own.finding.id, lead.finding.id);
  }
  return [...byId.values()];
}

/** No objection goes into one that is weaker, and none that is in doubt adds weight to another. */
function mayJoin(own: Claim, lead: Claim): boolean {
  if (own.repeats || own.flaw || lead.flaw || !blocks(lead.finding)) return false;
  if (!mayBeOne(own.finding, lead.finding)) return false;
  return lead.excuse ? Boolean(own.excuse) : !(own.excuse && isAlarm(own.finding));
}
