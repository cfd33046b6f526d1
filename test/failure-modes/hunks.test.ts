import { afterAll, expect, test } from "vitest";
import { parseDiff } from "../../src/adapters/forge/diff/parse.ts";
import { aChange } from "../support/changes.ts";
import { reviewerOn } from "../support/model-review.ts";
import { startScriptedModel } from "../support/scripted-model.ts";

const model = await startScriptedModel();
afterAll(() => model.stop());

const HEADER = "diff --git a/a.ts b/a.ts\n--- a/a.ts\n+++ b/a.ts\n";
const RENAME =
  "diff --git a/b.ts b/a.ts\nsimilarity index 80%\nrename from b.ts\nrename to a.ts\n--- a/b.ts\n+++ b/a.ts\n";
const NO_NEWLINE = "\\ No newline at end of file\n";

test.each([
  ["no line counts", `${HEADER}@@ -7 +7 @@\n-old\n+new\n`, /=== a\.ts.* - old\n +7 \+ new/s],
  [
    "a last hunk that only deletes",
    `${HEADER}@@ -1 +1 @@\n-old\n+new\n@@ -40,3 +40,2 @@\n before\n-requireAdmin();\n after\n`,
    /40 {3}before\n +41 - requireAdmin\(\);\n +41 {3}after/,
  ],
  [
    "a rename with edits",
    `${RENAME}@@ -3 +3 @@\n-old\n+new\n`,
    /=== a\.ts \(renamed from b\.ts\).* 3 \+ new/s,
  ],
  ["CRLF", `${HEADER}@@ -7,2 +7,2 @@\n kept\r\n-old\r\n+new\r\n`, /7 {3}kept\n +8 - old\n +8 \+ new/],
  ["no final newline", `${HEADER}@@ -9 +9 @@\n-old\n${NO_NEWLINE}+new\n${NO_NEWLINE}`, / - old\n +9 \+ new/],
])("an odd hunk reaches the model on its own side and line: %s", async (_name, text, shown) => {
  await reviewerOn(model)(aChange({}, { diff: parseDiff(text, "change.diff") }));
  expect(model.requests.at(-1).prompt).toMatch(shown);
});
