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

export const RULES: Rule[] = [
  secret,
  installScript,
  dependencySource,
  lockfileHost,
  compiledProgram,
  encodedBlob,
  workflowInjection,
  workflowCheckout,
  workflowPermissions,
  invisibleText,
  reviewerInjection,
  stewardFiles,
  missingTests,
  weakenedTests,
  emptyTemplate,
];
