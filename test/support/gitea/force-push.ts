import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";

/** Moves the branch `to` to the tip of `from`, which Gitea's API cannot do. */
export async function forcePush(remote: string, from: string, to: string): Promise<void> {
  const cwd = await mkdtemp(join(tmpdir(), "reeve-push-"));
  const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: "1" };
  const git = (...words: string[]) => promisify(execFile)("git", words, { cwd, env });
  try {
    await git("clone", "--bare", "--single-branch", "--branch", from, remote, ".");
    await git("push", "--force", "origin", `${from}:${to}`);
  } finally {
    await rm(cwd, { recursive: true, force: true });
  }
}
