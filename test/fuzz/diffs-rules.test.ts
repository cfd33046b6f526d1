import fc from "fast-check";
import { expect, test } from "vitest";
import { Policy } from "../../src/policy/schema.ts";
import { runRules } from "../../src/review/rules/run.ts";
import { createMask } from "../../src/text/secrets.ts";
import { aChange, aPatch, NO_GUIDANCE } from "../support/changes.ts";
import { A_TOKEN } from "../support/secrets.ts";
import { runs } from "./runs.ts";

const setting = { guidance: NO_GUIDANCE, policy: Policy.parse({}), mask: createMask([]) };

const path = fc.constantFrom(
  ...[
    "package.json",
    "package-lock.json",
    "pnpm-lock.yaml",
    "yarn.lock",
    "composer.json",
    "Cargo.toml",
    "Cargo.lock",
  ],
  ...[
    "pyproject.toml",
    "requirements.txt",
    "setup.py",
    "go.mod",
    "Gemfile",
    ".npmrc",
    "action.yml",
    "AGENTS.md",
  ],
  ...[".github/workflows/a.yml", "src/a.ts", "src/a.test.ts", "README.md"],
);
const piece = fc.constantFrom(
  ...'{}[]":,=#%\\\0\u202E\uD83D',
  ...[
    "\n",
    "\n",
    "\n  ",
    "\n- ",
    "\r\n",
    "<!--",
    "/*",
    "https://",
    "git+ssh://",
    "a.io/b",
    "@",
    "__proto__",
    "constructor",
  ],
  ...[
    '"scripts":{',
    '"install":"',
    '"dependencies":{',
    '"resolved":"',
    "[dependencies]\n",
    "git = ",
    "--index-url ",
  ],
  ...[
    "on: pull_request_target\n",
    "jobs:",
    "run: ",
    "permissions: ",
    "a: &a {",
    "<<: *a}",
    "*a",
    "${{",
    "}}",
    "test.skip(",
  ],
);
const text = fc.array(piece, { maxLength: 25, size: "max" }).map((pieces) => pieces.join(""));

test("a secret on an added line is found at that line and never repeated, whatever stands around it", async () => {
  const property = fc.asyncProperty(
    path,
    text,
    text,
    text,
    fc.constantFrom(aChange, aPatch),
    async (name, before, above, below, make) => {
      const findings = await runRules({
        ...setting,
        change: make({ [name]: [before, `${above} ${A_TOKEN} ${below}`] }),
      });
      const line = above.split("\n").length;
      expect(findings).toContainEqual(expect.objectContaining({ source: "rule:secret", path: name, line }));
      expect(JSON.stringify(findings)).not.toContain(A_TOKEN);
    },
  );
  await fc.assert(property, runs(200));
});
