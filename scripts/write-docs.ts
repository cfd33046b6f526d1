import { writeFileSync } from "node:fs";
import { policyDocs } from "./policy-docs.ts";
import { trustPlot } from "./trust-plot.ts";

for (const [path, text] of Object.entries({ ...policyDocs(), ...trustPlot() }))
  writeFileSync(new URL(`../${path}`, import.meta.url), text);
