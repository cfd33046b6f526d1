import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import type { GiteaStage } from "./stage.ts";

/** The writer's clone for one test, for what the API cannot do. Runs shell lines, and gives their output. */
export function cloneOf(stage: GiteaStage, slug: string): (script: string) => string {
  const folder = mkdtempSync(join(tmpdir(), "reeve-clone-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: "1" };
  const run = (script: string) =>
    execFileSync("sh", ["-ec", script], { cwd: folder, env, stdio: "pipe", encoding: "utf8" }).trim();
  const remote = `${stage.url.replace("//", `//writer:${stage.cast.writer.token}@`)}/${slug}.git`;
  run(`git clone ${remote} .; git config user.name writer; git config user.email writer@example.invalid`);
  return run;
}
