import { existsSync, realpathSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Enclosure } from "./sandbox.ts";

type Settings = {
  program: string;
  /** What the operator lets the tests read, beside the system's folders. */
  readable: string[];
  /** Real paths of folders that are hidden even where they lie inside a system folder. */
  hidden: string[];
};

const CHECKOUT = "/checkout";

/** Of /etc, only what programs need to start: the rest holds a server's settings and keys. */
const SYSTEM = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"],
  ...["/etc/alternatives", "/etc/ld.so.cache", "/etc/ssl/certs"],
];

const OWN_FILES = [
  ["hosts", "127.0.0.1 localhost sandbox\n::1 localhost\n"],
  ["passwd", "tests:x:1000:1000::/tmp:/bin/sh\n"],
  ["group", "tests:x:1000:\n"],
] as const;

const ISOLATION = [
  // `--unshare-all` alone goes on without a user namespace if it cannot have one.
  ...["--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"],
  ...["--uid", "1000", "--gid", "1000", "--hostname", "sandbox"],
  ...["--new-session", "--die-with-parent", "--clearenv"],
];

export const isWithin = (path: string, folder: string) => join(path, "/").startsWith(join(folder, "/"));

export function bubblewrap({ program, readable, hidden }: Settings): Enclosure {
  const system = SYSTEM.filter((path) => existsSync(path));
  const folders = readable.map((path) => join(path, "bin")).filter((path) => existsSync(path));
  const PATH = [...folders, "/usr/local/bin", "/usr/bin", "/bin"].join(":");
  const variables = { PATH, HOME: "/tmp", LANG: "C.UTF-8", CI: "true" };
  return {
    name: "bubblewrap",
    async around({ copy, scratch }) {
      for (const [name, text] of OWN_FILES) await writeFile(join(scratch, name), text);
      const args = [
        ...ISOLATION,
        ...Object.entries(variables).flatMap((variable) => ["--setenv", ...variable]),
        ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
        ...system.flatMap((path) => ["--ro-bind", path, path]),
        ...system.flatMap((path) => shownBy(path, hidden)).flatMap((path) => ["--tmpfs", path]),
        ...readable.flatMap((path) => ["--ro-bind", path, path]),
        ...OWN_FILES.flatMap(([name]) => ["--ro-bind", join(scratch, name), `/etc/${name}`]),
        ...["--bind", copy, CHECKOUT, "--chdir", CHECKOUT, "--remount-ro", "/", "--"],
      ];
      // The tests can read the environment of the sandbox's first process, which is bubblewrap itself.
      return { program, args, env: {} };
    },
  };
}

/** Where a mount would show hidden folders. One such as /lib may be a second way into /usr. */
function shownBy(mount: string, hidden: string[]): string[] {
  const real = realpathSync(mount);
  return hidden
    .filter((folder) => folder !== real && isWithin(folder, real) && existsSync(folder))
    .map((folder) => mount + folder.slice(real.length));
}
