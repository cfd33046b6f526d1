// A process of its own, because the other generated files are made from this one.
import { writeFileSync } from "node:fs";
import { ruleSummaries } from "./rule-summaries.ts";

for (const [path, text] of Object.entries(ruleSummaries()))
  writeFileSync(new URL(`../${path}`, import.meta.url), text);
