import { existsSync, readdirSync, readFileSync, statfsSync } from "node:fs";
import { join } from "node:path";

/** In mebibytes. */
export type Limits = { memory: number; disk: number };

export const MEBIBYTE = 2 ** 20;
/** Processes and threads together. */
export const MAX_TASKS = 2_048;
/** Where the sandbox sees the commit, read-only. */
export const SOURCE = "/.reeve-source";
export const CHECKOUT = "/checkout";
/** All that the tests can write to. Each is a tmpfs, so nothing reaches a disk. */
export const WRITABLE = [CHECKOUT, "/tmp", "/dev/shm"];

/** A file costs the kernel about this much even when it is empty. */
const BYTES_PER_FILE = 1_024;
const HELD = /^(?:RssAnon|RssShmem|VmSwap):\s*(\d+) kB$/gm;

export const overDisk = ({ disk }: Limits) => `${disk} MiB of files (REEVE_TEST_DISK)`;

/**
 * The limit that the sandbox under `root` is over, if any. Rejects while it is not set up, and once it has ended.
 * Memory is measured: a cgroup takes rights that Reeve seldom has, and an rlimit holds for each process alone, and
 * counts the address space that Node, Go and Java reserve and never use.
 */
export function limitPassed(root: string, limits: Limits): string | undefined {
  // Until bubblewrap has changed its root, this path leads to the whole machine.
  if (!existsSync(join(root, SOURCE))) throw new Error("the sandbox is not there");
  const files = WRITABLE.reduce((sum, folder) => sum + bytesIn(join(root, folder)), 0);
  if (files >= limits.disk * MEBIBYTE) return overDisk(limits);

  let [memory, tasks] = [files, 0];
  for (const id of readdirSync(join(root, "proc")).filter((name) => /^\d+$/.test(name))) {
    const status = statusOf(join(root, "proc", id));
    tasks += Number(/^Threads:\s*(\d+)/m.exec(status)?.[1] ?? 1);
    if (tasks > MAX_TASKS) return `${MAX_TASKS} processes and threads`;
    for (const [, kibibytes] of status.matchAll(HELD)) memory += Number(kibibytes) * 1_024;
  }
  return memory > limits.memory * MEBIBYTE ? `${limits.memory} MiB of memory (REEVE_TEST_MEMORY)` : undefined;
}

function bytesIn(mount: string): number {
  const { blocks, bfree, bsize, files, ffree } = statfsSync(mount);
  return (blocks - bfree) * bsize + (files - ffree) * BYTES_PER_FILE;
}

function statusOf(process: string): string {
  try {
    return readFileSync(join(process, "status"), "latin1");
  } catch {
    // It has ended since it was listed.
    return "";
  }
}
