import { writeFileSync } from "node:fs";
import { commandDocs } from "./command-docs.ts";
import { policyDocs } from "./policy-docs.ts";
import { referenceDocs } from "./reference-docs.ts";
import { trustPlot } from "./trust-plot.ts";

for (const [path, text] of Object.entries({
  ...policyDocs(),
  ...commandDocs(),
  ...referenceDocs(),
  ...trustPlot(),
}))
  writeFileSync(new URL(`../${path}`, import.meta.url), text);
