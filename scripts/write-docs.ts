import { writeFileSync } from "node:fs";
import { policyDocs } from "./policy-docs.ts";

for (const [path, text] of Object.entries(policyDocs()))
  writeFileSync(new URL(`../${path}`, import.meta.url), text);
