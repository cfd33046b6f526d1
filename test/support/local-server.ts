import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";
import { userInfo } from "node:os";

const FIRST_PORT = 20_000;
const STRETCH = 200;
const STRETCHES = 60;
/** Two test runs on one machine should not walk in step. */
let nextPort = randomInt(STRETCH);

/** Gitea and PostgreSQL will not run as root. */
export function unprivilegedAccount() {
  const { username, uid, gid } = userInfo();
  if (uid !== 0) return { name: username, uid, gid };
  const idOfNobody = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
  return { name: "nobody", uid: idOfNobody("-u"), gid: idOfNobody("-g") };
}

/**
 * A port for a program that binds it later. The system must not hand it out meanwhile, so it lies below the
 * system's own range, and each test worker has a stretch to itself.
 */
export async function freePort(): Promise<number> {
  const first = FIRST_PORT + (Number(process.env.VITEST_POOL_ID ?? 0) % STRETCHES) * STRETCH;
  for (let tried = 0; tried < STRETCH; tried++) {
    const port = first + (nextPort++ % STRETCH);
    if (await canBind(port)) return port;
  }
  throw new Error(`No port is free from ${first} to ${first + STRETCH - 1}.`);
}

async function canBind(port: number): Promise<boolean> {
  const probe = createServer().listen(port, "127.0.0.1");
  try {
    await once(probe, "listening");
  } catch {
    return false;
  }
  await once(probe.close(), "close");
  return true;
}
