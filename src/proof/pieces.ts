import { blocks, type Finding } from "../domain/finding.ts";
import type { Proof } from "../domain/proof.ts";
import { NO_USAGE } from "../domain/review.ts";
import type { Verdict } from "../domain/verdict.ts";

/** Proof is made a piece at a time, so that each is stored before the next is paid for. */
export type Piece = { of: "tests" } | { of: "finding"; finding: Finding };

export const NO_PROOF: Proof = { findings: [], usage: NO_USAGE };

const MAX_FINDINGS = 3;

/** A test can show what code does, and not whether it is wanted or has tests. */
const isTestable = (finding: Finding) =>
  blocks(finding) && finding.path !== "" && /^model:(?!tests$|scope$|intent$)/.test(finding.source);

export function nextPiece(
  { decision, category, findings }: Pick<Verdict, "decision" | "category" | "findings">,
  proof: Proof,
  hasModel: boolean,
): Piece | undefined {
  // What is to be closed may be malicious.
  if (decision === "close" || proof.fault !== undefined) return undefined;
  if (!proof.tests && (category === "bugfix" || category === "security")) return { of: "tests" };
  if (!hasModel || proof.findings.length >= MAX_FINDINGS) return undefined;
  const finding = findings.find((one) => isTestable(one) && !proof.findings.some(({ id }) => id === one.id));
  return finding && { of: "finding", finding };
}

export function withUnfinished(proof: Proof, piece: Piece, why: string): Proof {
  return piece.of === "tests"
    ? { ...proof, tests: [{ paths: [], result: "unfinished", why }] }
    : { ...proof, findings: [...proof.findings, { id: piece.finding.id, result: "unfinished", why }] };
}

/** What stays when a maintainer asks for another try. */
export function finishedOf({ tests, findings, fault: _, ...rest }: Proof): Proof {
  return {
    ...rest,
    ...(tests?.every(({ result }) => result !== "unfinished") && { tests }),
    findings: findings.filter(({ result }) => result !== "unfinished"),
  };
}
