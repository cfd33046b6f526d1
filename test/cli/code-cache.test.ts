import { spawnSync } from "node:child_process";
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ROOT, reeve } from "../support/cli.ts";
import { aFolder } from "../support/git.ts";

const STATUS = ["status", "--from", join(ROOT, "scripts/code-cache/pull.json")];
const ASK_IF_USED = 'console.log((await import("./dist/start.js")).script.cachedDataRejected === false)';

test.each([
  ["is used as built", () => {}, true],
  ["may be missing", (file) => rmSync(file), false],
  ["may be cut short", (file) => writeFileSync(file, readFileSync(file).subarray(0, 100_000)), false],
  ["may be something else", (file) => writeFileSync(file, "0".repeat(1000)), false],
])("the code cache %s, and the report is the source's", async (_name, change, isUsed) => {
  const cwd = aFolder();
  for (const name of ["dist", "package.json"]) cpSync(join(ROOT, name), join(cwd, name), { recursive: true });
  const cache = readdirSync(join(cwd, "dist")).find((name) => name.endsWith(".cache"));
  change(join(cwd, "dist", cache));
  const node = (...args) => spawnSync(process.execPath, args, { cwd, env: {}, encoding: "utf8" });

  expect(node("--input-type=module", "--eval", ASK_IF_USED).stdout).toBe(`${isUsed}\n`);
  const { stdout } = await reeve(STATUS, { cwd });
  expect(node("dist/reeve.js", ...STATUS)).toMatchObject({ status: 1, stdout, stderr: "" });
});
