import type { RuleId } from "../../policy/rule-settings.ts";
import { emptyTemplate } from "./advice/empty-template.ts";
import { missingTests } from "./advice/missing-tests.ts";
import { weakenedTests } from "./advice/weakened-tests.ts";
import { invisibleText } from "./invisible-text.ts";
import { reviewerInjection } from "./reviewer-injection.ts";
import type { Rule } from "./rule.ts";
import { secret } from "./secret.ts";
import { stewardFiles } from "./steward-files.ts";
import { compiledProgram } from "./supply-chain/compiled-program.ts";
import { dependencySource } from "./supply-chain/dependency-source.ts";
import { encodedBlob } from "./supply-chain/encoded-blob.ts";
import { installScript } from "./supply-chain/install-script.ts";
import { lockfileHost } from "./supply-chain/lockfile-host.ts";
import { workflowCheckout } from "./workflows/checkout.ts";
import { workflowInjection } from "./workflows/injection.ts";
import { workflowPermissions } from "./workflows/permissions.ts";

/** A blocker requests changes, `needs-person` holds for a maintainer, and advice holds nothing. */
export type Weight = "blocker" | "needs-person" | "advice";

export const RULES: Record<RuleId, { check: Rule; weight: Weight }> = {
  secret: { check: secret, weight: "blocker" },
  "install-script": { check: installScript, weight: "blocker" },
  "dependency-source": { check: dependencySource, weight: "blocker" },
  "lockfile-host": { check: lockfileHost, weight: "blocker" },
  "compiled-program": { check: compiledProgram, weight: "blocker" },
  "encoded-blob": { check: encodedBlob, weight: "blocker" },
  "workflow-injection": { check: workflowInjection, weight: "blocker" },
  "workflow-checkout": { check: workflowCheckout, weight: "blocker" },
  "workflow-permissions": { check: workflowPermissions, weight: "blocker" },
  "invisible-text": { check: invisibleText, weight: "blocker" },
  "reviewer-injection": { check: reviewerInjection, weight: "blocker" },
  "steward-files": { check: stewardFiles, weight: "needs-person" },
  "missing-tests": { check: missingTests, weight: "advice" },
  "weakened-tests": { check: weakenedTests, weight: "advice" },
  "empty-template": { check: emptyTemplate, weight: "advice" },
};
