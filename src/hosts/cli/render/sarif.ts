import { blocks, type Finding } from "../../../domain/finding.ts";
import { messageInNewFile } from "../../../domain/place.ts";
import type { Verdict } from "../../../domain/verdict.ts";
import { VERSION } from "../../../version.ts";

/** SARIF 2.1.0. An unfinished review is a failed invocation, so that no findings never reads as clean. */
export function reviewSarif({ decision, reason, category, complete, findings, review }: Verdict) {
  const rules = [...new Set(findings.map(({ source }) => source))].map((id) => ({ id }));
  const isUnfinished = review !== null && !complete;
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "Reeve", version: VERSION, rules } },
        invocations: [
          {
            executionSuccessful: !isUnfinished,
            toolExecutionNotifications: isUnfinished ? [{ level: "error", message: messageOf(reason) }] : [],
          },
        ],
        results: findings.map(resultOf),
        properties: { decision, category, complete },
      },
    ],
  };
}

function resultOf(finding: Finding) {
  // GitHub refuses a result with no location, so one about the whole change points at the root.
  const uri = Buffer.from(finding.path).toString().split("/").map(encodeURIComponent).join("/") || ".";
  const region = { startLine: finding.line, endLine: finding.anchor?.endLine };
  const replacement = { deletedRegion: region, insertedContent: { text: finding.suggestion } };
  const fix = { artifactChanges: [{ artifactLocation: { uri }, replacements: [replacement] }] };
  return {
    ruleId: finding.source,
    level: blocks(finding) ? "error" : finding.severity === "nit" ? "note" : "warning",
    message: messageOf(messageInNewFile(finding)),
    locations: [{ physicalLocation: { artifactLocation: { uri }, region } }],
    ...(finding.suggestion !== undefined && { fixes: [fix] }),
    partialFingerprints: { "reeve/v1": finding.id },
    ...(finding.removed && { properties: { removed: finding.removed } }),
  };
}

/** SARIF reads `[text](target)` in a plain message as a link. */
function messageOf(text: string) {
  return { text: text.replace(/\]\(/g, "] (") };
}
