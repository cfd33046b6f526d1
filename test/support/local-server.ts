import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { userInfo } from "node:os";

/** Gitea and PostgreSQL will not run as root. */
export function unprivilegedAccount() {
  const { username, uid, gid } = userInfo();
  if (uid !== 0) return { name: username, uid, gid };
  const idOfNobody = (flag: string) => Number(execFileSync("id", [flag, "nobody"]));
  return { name: "nobody", uid: idOfNobody("-u"), gid: idOfNobody("-g") };
}

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}
