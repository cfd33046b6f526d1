import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { mkdtemp } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withCleanUp } from "./clean-up.ts";

/** A new folder that only this user can enter. It is removed when `work` ends, or when Reeve does. */
export async function inScratchFolder<T>(purpose: string, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), `reeve-${purpose}-`));
  return withCleanUp(
    () => remove(folder),
    () => work(folder),
  );
}

function remove(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // A program may leave folders that are locked, or nested too deep for Node. Neither tool follows a symlink.
    spawnSync("chmod", ["-R", "u+rwx", folder], { stdio: "ignore" });
    spawnSync("rm", ["-rf", folder], { stdio: "ignore" });
  }
}
