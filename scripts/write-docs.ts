import { writeFileSync } from "node:fs";
import { commandDocs } from "./command-docs.ts";
import { policyDocs } from "./policy-docs.ts";
import { trustPlot } from "./trust-plot.ts";

for (const [path, text] of Object.entries({ ...policyDocs(), ...commandDocs(), ...trustPlot() }))
  writeFileSync(new URL(`../${path}`, import.meta.url), text);
