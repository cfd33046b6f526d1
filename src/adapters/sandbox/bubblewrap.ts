import { existsSync, realpathSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import {
  CHECKOUT,
  type Limits,
  limitPassed,
  MAX_TASKS,
  MEBIBYTE,
  overDisk,
  SOURCE,
  WRITABLE,
} from "./limits.ts";
import type { Enclosure } from "./sandbox.ts";

type Settings = {
  program: string;
  /** What the operator lets the tests read, beside the system's folders. */
  readable: string[];
  /** Real paths of folders that are hidden even where they lie inside a system folder. */
  hidden: string[];
  limits: Limits;
};

const FULL = "reeve: no space is left";

/**
 * The kernel's cap on processes backs up the measured one, which a fork bomb could outrun. dash calls it `-p`.
 * Tests that met a full folder may have failed for that alone, and may end before it is measured.
 */
const PRELUDE = [
  `{ ulimit -u ${2 * MAX_TASKS} || ulimit -p ${2 * MAX_TASKS}; ulimit -c 0; echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null`,
  `if cp -a ${SOURCE}/. .; then nice -n 10 "$@"; code=$?; else code=125; fi`,
  `for folder in ${WRITABLE.join(" ")}; do [ "$(stat -f -c %a $folder)" != 0 ] || echo "${FULL}"; done`,
  "exit $code",
].join("\n");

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

export function bubblewrap({ program, readable, hidden, limits }: Settings): Enclosure {
  const system = SYSTEM.filter((path) => existsSync(path));
  const shown = system.flatMap((path) => shownBy(path, hidden));
  const covered = shown.filter((path) => !shown.some((other) => other !== path && isWithin(path, other)));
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
        ...["--proc", "/proc", "--dev", "/dev", "--remount-ro", "/dev"],
        ...WRITABLE.flatMap((path) => ["--size", String(limits.disk * MEBIBYTE), "--tmpfs", path]),
        ...system.flatMap((path) => ["--ro-bind", path, path]),
        ...covered.flatMap((path) => ["--tmpfs", path]),
        ...readable.flatMap((path) => ["--ro-bind", path, path]),
        ...covered.flatMap((path) => ["--remount-ro", path]),
        ...OWN_FILES.flatMap(([name]) => ["--ro-bind", join(scratch, name), `/etc/${name}`]),
        ...["--ro-bind", copy, SOURCE, "--chdir", CHECKOUT, "--remount-ro", "/", "--info-fd", "3", "--"],
        ...["sh", "-c", PRELUDE, "sh"],
      ];
      // The tests can read the environment of the sandbox's first process, which is bubblewrap itself.
      return { program, args, env: {}, watch: (info) => limitPassed(rootOf(info), limits) };
    },
    limitIn: (output) => (output.trimEnd().endsWith(FULL) ? overDisk(limits) : undefined),
  };
}

/** The sandbox's files, as Reeve sees them through its first process. */
const rootOf = (info: string) => `/proc/${Number(JSON.parse(info)["child-pid"])}/root`;

/** Where a mount would show hidden folders. One such as /lib may be a second way into /usr. */
function shownBy(mount: string, hidden: string[]): string[] {
  const real = realpathSync(mount);
  return hidden
    .filter((folder) => folder !== real && isWithin(folder, real) && existsSync(folder))
    .map((folder) => mount + folder.slice(real.length));
}
