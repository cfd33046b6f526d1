import { isBuiltin } from "node:module";
import { join } from "node:path";
import { Rolldown } from "tsdown";
import { expect, test } from "vitest";
import { packagesFor } from "../../scripts/action/packages.mjs";
import { ROOT } from "../support/cli.ts";

const SOME = ["@ai-sdk/amazon-bedrock", "@ai-sdk/google-vertex", "@azure/identity", "pg"];

test.each([
  [{ REEVE_MODEL: "anthropic/claude", REEVE_STORE: "git-ref" }, []],
  [{ REEVE_MODEL: "bedrock/claude" }, ["@ai-sdk/amazon-bedrock"]],
  [{ REEVE_ISSUE_MODEL: "vertex/gemini" }, ["@ai-sdk/google-vertex"]],
  [{ REEVE_FALLBACK_MODEL: "azure/gpt" }, ["@azure/identity"]],
  [{ REEVE_STORE: "postgres://db/reeve" }, ["pg"]],
])("with %j the Action also installs %j", (env, packages) => {
  expect(SOME.filter((name) => name in packagesFor(env))).toEqual(packages);
});

test("the Action installs every package that its source can import", async () => {
  const imported = new Set<string>();
  await Rolldown.build({
    input: join(ROOT, "src/hosts/action/main.ts"),
    platform: "node",
    write: false,
    external(id) {
      const name = /^(@[^/]+\/)?\w[^/]*/.exec(id)?.[0];
      if (name && !isBuiltin(id)) imported.add(name);
      return name !== undefined;
    },
  });
  const installed = packagesFor({
    REEVE_MODEL: "bedrock/a",
    REEVE_ISSUE_MODEL: "vertex/b",
    REEVE_FALLBACK_MODEL: "azure/c",
    REEVE_STORE: "reeve.db",
  });
  expect(imported).toContain("zod");
  expect([...imported].filter((name) => !(name in installed))).toEqual([]);
});
