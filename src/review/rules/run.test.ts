import fc from "fast-check";
import { expect, test } from "vitest";
import { aChange, aPatch, NO_GUIDANCE } from "../../../test/support/changes.ts";
import { Policy } from "../../policy/schema.ts";
import { runRules } from "./run.ts";

const run = (change, policy = {}, mask = async (text) => text) =>
  runRules({ change, guidance: NO_GUIDANCE, policy: Policy.parse(policy), mask });
const HOOKED = { "app/package.json": '{"scripts":{"install":"run hidden"}}' };

test("a rule's weight sets the severity, and the worst comes first", async () => {
  expect(await run(aChange({ "a.ts": "a()", "AGENTS.md": "Be brief.", ...HOOKED }))).toMatchObject([
    { source: "rule:install-script", severity: "blocker", path: "app/package.json", line: 1 },
    { source: "rule:steward-files", severity: "major", needsPerson: true },
    { source: "rule:missing-tests", severity: "minor" },
  ]);
});

test.each([
  [false, 0],
  [{ ignore: ["app/**"] }, 0],
  [{ paths: ["lib/**"] }, 0],
  [{ paths: ["app/**"] }, 1],
])("the setting %j leaves %i findings", async (setting, count) => {
  expect(await run(aChange(HOOKED), { rules: { "install-script": setting } })).toHaveLength(count);
});

test("a file renamed into an ignored folder is still in scope", async () => {
  const files = [{ path: "old/a.md", oldPath: "SCOPE.md", status: "renamed", kind: "text", hunks: [] }];
  const policy = { rules: { "steward-files": { ignore: ["old/**"] } } };
  expect(await run(aPatch({}, { diff: { files } }), policy)).toMatchObject([{ path: "old/a.md" }]);
});

test("messages are masked", async () => {
  const [finding] = await run(aChange(HOOKED), {}, async (text) => text.replace("hidden", "***"));
  expect(finding.message).toContain("`run ***`");
});

test("a file shows five hits of a rule, and counts the rest", async () => {
  const lines = Array.from({ length: 9 }, (_, index) => `https://example.com/${index}.zip`);
  const findings = await run(aChange({ "requirements.txt": lines.join("\n") }));
  expect(findings.map(({ line }) => line)).toEqual([1, 2, 3, 4, 5]);
  expect(findings[4].message).toContain("4 more");
});

test("a failed read is no pass", async () => {
  const readAfter = () => Promise.reject(new Error("down"));
  await expect(run(aChange({ "package.json": ["{}", "{ }"] }, { readAfter }))).rejects.toThrow("down");
});

test.each([
  [".github/reeve.yml", true],
  ["SCOPE.md", true],
  ["docs/rules.md", true],
  ["lib/Claude.MD", true],
  ["lib/.cursor/rules/a.mdc", true],
  [".claude", true],
  [".mcp.json", true],
  [".github/instructions/a.instructions.md", true],
  ["docs/scope.md", false],
  ["src/agents/claude.ts", false],
])("deleting %s needs a person: %s", async (path, needed) => {
  const findings = await run(aChange({ [path]: ["x", null] }), {
    review: { instructionFiles: ["./docs/rules.md"] },
  });
  expect(findings.some(({ needsPerson }) => needsPerson)).toBe(needed);
});

test("malformed files give findings with a place, never a crash", async () => {
  const path = fc.constantFrom("package.json", "composer.lock", "yarn.lock", ".github/workflows/a.yml");
  const piece = fc.constantFrom(
    ...'{}[]":,\n\\',
    "  ",
    "- ",
    "run: ",
    "*a",
    "&a ",
    "permissions: ",
    "write-all",
  );
  const text = fc.array(piece, { maxLength: 40, size: "max" }).map((pieces) => pieces.join(""));
  const property = fc.asyncProperty(
    path,
    text,
    text,
    fc.constantFrom(aChange, aPatch),
    async (name, before, after, make) => {
      const findings = await run(make({ [name]: [before, after] }));
      expect(findings.filter((finding) => finding.path !== name || !(finding.line >= 1))).toEqual([]);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
