import { type Finding, isGrave } from "../../../domain/finding.ts";
import type { Claim } from "../evidence/claim.ts";
import { weightierSource } from "../evidence/one-voice.ts";
import { mayBeOne } from "../panel/tests.ts";
import { distinctFrom, isSameKind, isWordedAlike, overlap, sharesCode } from "./identity.ts";
import type { Memory, Recalled } from "./recall.ts";

export type Report = Pick<Claim, "finding" | "repeats">;

/** How far from its old line a finding whose code was rewritten is still the same finding. */
const NEARBY_LINES = 5;

/** Leaves out what was dismissed, and gives a claim that repeats an open finding that finding's id. */
export function recognised(claims: Claim[], { open, dismissed }: Memory, codeChanged: boolean): Claim[] {
  const settling = ({ finding }: Claim) => dismissed.filter((settled) => covers(settled, finding));
  const unsettled = claims.filter(
    (claim) => !settling(claim).some(({ finding }) => isWordedAlike(finding, claim.finding)),
  );
  const repeats = pairedUp(unsettled, open);
  // A line may have two defects, of which only one was dismissed.
  const live = unsettled.filter((claim) => repeats.has(claim) || settling(claim).length === 0);
  const taken = new Set([...open, ...dismissed].map(({ finding }) => finding.id));
  return live.map((claim) => {
    const earlier = repeats.get(claim);
    // A finding with no quote gets a new id when the code changes, so that a dismissal of it lapses.
    const inherits = earlier && (earlier.quote !== undefined || !codeChanged);
    const finding = inherits
      ? { ...claim.finding, id: earlier.id, source: weightierSource(claim.finding, earlier) }
      : distinctFrom(taken, claim.finding);
    taken.add(finding.id);
    return { ...claim, finding, repeats: earlier };
  });
}

function covers({ finding: settled, code }: Recalled, finding: Finding): boolean {
  // Whoever dismissed a nit has not seen the blocker that is found on its line later.
  if (isGrave(finding) && !isGrave(settled)) return false;
  if (code !== "present") return code === "none" && settled.id === finding.id;
  // Nor has anyone who dismissed an ordinary defect seen it as a security hole.
  const isNoGraver = weightierSource(settled, finding) === settled.source;
  return overlap(settled, finding) || (isRepeated(settled, finding) && isNoGraver);
}

/** Under whichever aspect. */
const isRepeated = (earlier: Finding, finding: Finding) =>
  sharesCode(earlier, finding) && isWordedAlike(earlier, finding) && mayBeOne(earlier, finding);

/** The panel's objections to the change as a whole, each with the open finding that it says again. */
export function restated(objections: Finding[], open: Recalled[], claims: Claim[]): Report[] {
  const unpaired = open.filter(({ finding }) => !claims.some(({ repeats }) => repeats === finding));
  const earlier = unpaired.map(({ finding }) => finding);
  return objections.map((finding) => ({
    finding,
    repeats: earlier.find(({ id }) => id === finding.id) ?? earlier.find((it) => isSameKind(it, finding)),
  }));
}

type Likeness = (earlier: Recalled, finding: Finding) => boolean;

/** Strongest first. */
const LIKENESSES: Likeness[] = [
  ({ finding: earlier, code }, finding) => code === "present" && isRepeated(earlier, finding),
  ({ finding: earlier, code }, finding) => code === "present" && overlap(earlier, finding),
  ({ finding: earlier, code }, finding) =>
    code !== "present" && earlier.path === finding.path && earlier.message === finding.message,
  ({ finding: earlier, code }, finding) => code !== "present" && overlap(earlier, finding, NEARBY_LINES),
  ({ finding: earlier, code }, finding) =>
    code === "none" && finding.quote === undefined && isSameKind(earlier, finding),
];

function pairedUp(claims: Claim[], open: Recalled[]): Map<Claim, Finding> {
  const pairs = new Map<Claim, Finding>();
  const unpaired = new Set(open);
  for (const isAlike of LIKENESSES) {
    for (const claim of claims.filter((claim) => !pairs.has(claim))) {
      const match = [...unpaired].find(
        (earlier) => mayBeOne(earlier.finding, claim.finding) && isAlike(earlier, claim.finding),
      );
      if (!match) continue;
      pairs.set(claim, match.finding);
      unpaired.delete(match);
    }
  }
  return pairs;
}
