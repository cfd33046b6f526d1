import type { Proof } from "../../domain/proof.ts";
import { CHANGES_TEST_RUN, checkText, faultText, reproductionText } from "../../proof/wording.ts";
import { describeUsage } from "../../review/wording.ts";
import { type Paint, section } from "../output.ts";

const OUTPUT_LINES = 12;

export function proofText(proof: Proof | undefined, paint: Paint): string[] {
  if (!proof) return [];
  const { tests = [], findings, fault, usage } = proof;
  const printed = (output: string | undefined) =>
    (output?.split("\n").slice(-OUTPUT_LINES) ?? []).map((line) => `  ${paint(`| ${line}`, "dim")}`);
  const results = [
    ...tests.flatMap((check) => [
      check.result === "passes-without-fix" ? paint(checkText(check), "yellow") : paint(checkText(check)),
      ...(check.result === "inconclusive" ? printed(check.output) : []),
    ]),
    ...findings.flatMap((one) => [
      one.test ? paint(reproductionText(one), "red") : paint(reproductionText(one)),
      ...(one.test?.text.trimEnd().split("\n") ?? []).map((line) => `    ${paint(line)}`),
      ...printed(one.output),
    ]),
  ];
  return section(paint, "Proof", [
    ...results,
    ...(proof.changesTestRun && results.length > 0 ? [CHANGES_TEST_RUN] : []),
    ...(fault === undefined ? [] : [paint(faultText(fault), "yellow")]),
    ...(usage.calls > 0 ? [`Writing tests: ${describeUsage(usage)}`] : []),
  ]);
}

export const proofJson = (proof: Proof | undefined) =>
  proof
    ? {
        tests: proof.tests ?? [],
        findings: proof.findings,
        changesTestRun: proof.changesTestRun ?? false,
        fault: proof.fault ?? null,
        usage: proof.usage,
      }
    : null;
