import { existsSync, readFileSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";

const SHARED_MEMORY = "/dev/shm";
const ENOUGH_BYTES = 8 * 2 ** 30;

/** A container's is often small, and may not hold programs. */
function isUsable(): boolean {
  const mounts = existsSync("/proc/mounts") ? readFileSync("/proc/mounts", "utf8").split("\n") : [];
  const mount = mounts.findLast((line) => line.split(" ")[1] === SHARED_MEMORY);
  if (!mount || mount.includes("noexec")) return false;
  const { bavail, bsize } = statfsSync(SHARED_MEMORY);
  return bavail * bsize >= ENOUGH_BYTES;
}

/** Where to make temporary folders that are written to all the time: in memory if there is room, so nothing waits for a disk. */
export const FAST_TMPDIR = isUsable() ? SHARED_MEMORY : tmpdir();
