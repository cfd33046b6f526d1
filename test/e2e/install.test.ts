import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ROOT } from "../support/cli.ts";
import { aFolder, aRepository, writeFiles } from "../support/git.ts";
import { FAST_TMPDIR } from "../support/in-memory.ts";
import { A_TOKEN } from "../support/secrets.ts";

const run = promisify(execFile);
const scratch = mkdtempSync(join(FAST_TMPDIR, "reeve-install-"));
const clone = join(scratch, "clone");

/** npm keeps the way to its registry, and gets nothing else of this environment. */
const FOR_NPM =
  /^(PATH|HOME|TMPDIR|NODE_EXTRA_CA_CERTS|(HTTPS?|NO)_PROXY|npm_config_(registry|cache|userconfig|cafile))$/i;
const npmEnv = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => FOR_NPM.test(name))),
  npm_config_audit: "false",
  npm_config_prefer_offline: "true",
};
const npm = (cwd, ...args) => run("npm", args, { cwd, env: npmEnv });

// A clone holds what is committed, which is what a user gets.
beforeAll(() => run("git", ["clone", "--quiet", ROOT, clone]));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

async function expectToReview(binary) {
  const [cwd, repository] = [aFolder(), aRepository({ "deploy.env": "REGION=north\n" })];
  repository.write({ "deploy.env": `REGION=north\nTOKEN=${A_TOKEN}\n` });
  writeFiles(cwd, { "change.diff": repository.git("diff") });
  const env = { PATH: process.env.PATH, HOME: cwd };
  await expect(run(binary, ["review", "--diff", "change.diff"], { cwd, env })).rejects.toMatchObject({
    code: 1,
    stdout: expect.stringContaining("deploy.env:2  rule:secret"),
  });
}

test("npm start on a fresh clone installs, builds and reviews the example", async () => {
  const { stdout, stderr } = await npm(clone, "start");
  expect(stdout).toContain("Decision: ");
  expect(stderr).toContain("Installing dependencies");
  expect(stdout + stderr).not.toContain("tsdown");
});

// npm prepares a git URL in the same way for a project that depends on it.
test("packed from a git URL, it installs globally, and reviews", async () => {
  const prefix = aFolder(FAST_TMPDIR);
  const { stdout: tarball } = await npm(prefix, "pack", "--silent", `git+${pathToFileURL(clone)}`);
  await npm(prefix, "install", "--global", "--prefix", prefix, `./${tarball.trim()}`);
  await expectToReview(join(prefix, "bin", "reeve"));
});
