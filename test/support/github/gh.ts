import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import type { GitHubRepository } from "./stage.ts";

/** An environment with a home of its own for the running test, and none of the caller's settings. */
export async function cleanGhEnv() {
  const home = await mkdtemp(join(tmpdir(), "reeve-gh-"));
  onTestFinished(() => rm(home, { recursive: true, force: true }));
  return {
    PATH: process.env.PATH ?? "",
    HOME: home,
    GH_CONFIG_DIR: home,
    GH_NO_UPDATE_NOTIFIER: "1",
    GH_TELEMETRY: "0",
  };
}

/** What the real `gh pr view --json` prints for a pull request on the fake GitHub. */
export async function ghPrView(repo: GitHubRepository, number: number, fields: string[]): Promise<string> {
  const { GITHUB_API_URL, GITHUB_TOKEN } = repo.env();
  // This is the one host that gh speaks plain HTTP to. The fake answers as its proxy.
  const env = {
    ...(await cleanGhEnv()),
    GH_HOST: "github.localhost",
    GH_TOKEN: GITHUB_TOKEN,
    HTTP_PROXY: GITHUB_API_URL,
  };
  const args = ["pr", "view", String(number), "--repo", repo.slug, "--json", fields.join(",")];
  try {
    return (await promisify(execFile)("gh", args, { env, cwd: env.HOME })).stdout;
  } catch (cause) {
    throw new Error("Could not run gh. These tests need it on PATH.", { cause });
  }
}
