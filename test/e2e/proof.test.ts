import { dirname } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { reeve } from "../support/cli.ts";
import { BUGGY, THE_FIX, THE_TEST } from "../support/fix-agent.ts";
import { aRepository, writeFiles } from "../support/git.ts";
import { answer, objection, startScriptedModel } from "../support/scripted-model.ts";

const sumOf = (sum: string) => `require("node:assert").equal(require("../src/add.js")${sum});\n`;

test("a working branch's tests and a model's run under bubblewrap, without its private files", async () => {
  const model = await startScriptedModel();
  onTestFinished(() => model.stop());
  const { root } = aRepository(BUGGY);
  const careless = THE_FIX["src/add.js"].replace("a + b", "Math.abs(a + b)");
  writeFiles(root, {
    "src/add.js": careless,
    ...THE_TEST,
    "test/idle.test.js": sumOf("(2, 0), 2"),
    ".env": "A=b\n",
  });
  const written = {
    impractical: "",
    path: "test/sign.test.js",
    test: sumOf("(-1, 0), -1"),
    control: sumOf("(1, 0), 1"),
  };
  model.always(({ schema }) =>
    schema.properties.impractical
      ? answer(written)
      : objection({ path: "src/add.js", quote: careless.trim() }),
  );
  const env = {
    ...model.env(),
    PATH: process.env.PATH,
    REEVE_PROOF: "on",
    REEVE_SANDBOX: "bubblewrap",
    REEVE_SANDBOX_PATHS: dirname(dirname(process.execPath)),
    REEVE_TEST_COMMAND: "! test -e .env && node {files}",
  };
  const { code, stdout } = await reeve(["review", "--title", "Fix the sum", "--json"], { env, cwd: root });
  expect(code).toBe(1);
  expect(JSON.parse(stdout).proof).toMatchObject({
    tests: [
      { paths: ["test/add.test.js"], result: "fails-without-fix" },
      { paths: ["test/idle.test.js"], result: "passes-without-fix" },
    ],
    findings: [{ result: "reproduced", test: { path: written.path, text: written.test } }],
  });
});
