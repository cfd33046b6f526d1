import { accessSync, constants, existsSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { badSetting, type Env, firstSet, secondsIn, setting } from "../../domain/env.ts";
import { bubblewrap, isWithin } from "./bubblewrap.ts";
import { container, FOLDER, wordsOf } from "./container.ts";
import type { Sandbox } from "./port.ts";
import { type Enclosure, sandboxOf } from "./sandbox.ts";

const SANDBOX = "REEVE_SANDBOX";
const COMMAND = "REEVE_TEST_COMMAND";
const PATHS = "REEVE_SANDBOX_PATHS";
const TIMEOUT = "REEVE_TEST_TIMEOUT";
const MEMORY = "REEVE_TEST_MEMORY";
const DISK = "REEVE_TEST_DISK";
const PROOF = "REEVE_PROOF";
const TIMEOUT_SECONDS = 600;
const MEBIBYTES = { [MEMORY]: 4_096, [DISK]: 2_048 };
const SANDBOX_CURE = `Set it to bubblewrap, or to a container command such as: docker run --rm --init --network none -v ${FOLDER}:/checkout -w /checkout IMAGE`;
/** Through these, the tests would reach other processes and their sockets. */
const LIVE_FOLDERS = ["/proc", "/sys", "/dev", "/run"];

/** Undefined when the operator has set none up. */
export function sandboxFromEnv(env: Env): Sandbox | undefined {
  const [kind, command] = [setting(env, SANDBOX), setting(env, COMMAND)];
  if (!kind) {
    const stray = [COMMAND, PATHS, TIMEOUT, MEMORY, DISK].find((variable) => setting(env, variable));
    if (stray) throw badSetting(SANDBOX, `is not set, though ${stray} is`, SANDBOX_CURE);
    return undefined;
  }
  if (!command) {
    throw badSetting(
      COMMAND,
      `is not set, though ${SANDBOX} is`,
      "Set it to what runs the tests, as in: npm test",
    );
  }
  const seconds = secondsIn(env, TIMEOUT, TIMEOUT_SECONDS);
  return sandboxOf(
    kind.toLowerCase() === "bubblewrap" ? bubblewrapOf(env) : containerOf(kind, env),
    command,
    seconds,
  );
}

/** The sandbox, if the operator also lets pull requests under review run in it. */
export function proofSandboxFromEnv(env: Env): Sandbox | undefined {
  const value = setting(env, PROOF)?.toLowerCase() ?? "off";
  if (["off", "false", "0"].includes(value)) return undefined;
  if (!["on", "true", "1"].includes(value))
    throw badSetting(PROOF, "is neither on nor off", "Set it to one of them.");
  const sandbox = sandboxFromEnv(env);
  if (!sandbox) throw badSetting(SANDBOX, `is not set, though ${PROOF} is on`, SANDBOX_CURE);
  return sandbox;
}

function mebibytesIn(env: Env, variable: keyof typeof MEBIBYTES): number {
  const value = setting(env, variable) ?? String(MEBIBYTES[variable]);
  if (/^[1-9]\d{0,6}$/.test(value)) return Number(value);
  throw badSetting(variable, "is not a whole number of mebibytes above 0", `Try ${MEBIBYTES[variable]}.`);
}

function containerOf(command: string, env: Env): Enclosure {
  const words = wordsOf(command);
  if (!words) throw badSetting(SANDBOX, "has a quote that is not closed", "Close it.");
  const [name, ...args] = words;
  if (!name || !args.some((word) => word.includes(FOLDER))) {
    throw badSetting(SANDBOX, `is neither bubblewrap nor a command with ${FOLDER} in it`, SANDBOX_CURE);
  }
  if (setting(env, PATHS)) {
    throw badSetting(PATHS, "holds only for bubblewrap", `Unset it, and mount the paths in ${SANDBOX}.`);
  }
  const limit = firstSet(env, [MEMORY, DISK]);
  if (limit) {
    throw badSetting(
      limit,
      "holds only for bubblewrap",
      `Unset it, and give the container its limits in ${SANDBOX}.`,
    );
  }
  const program = programAt(name, env);
  if (!program)
    throw badSetting(
      SANDBOX,
      "starts with a program that is not on PATH",
      "Install it, or give its full path.",
    );
  return container(program, args, env);
}

function bubblewrapOf(env: Env): Enclosure {
  const hidden = privateFolders(env);
  const limits = { memory: mebibytesIn(env, MEMORY), disk: mebibytesIn(env, DISK) };
  const readable = (setting(env, PATHS) ?? "")
    .split(delimiter)
    .map((path) => path.trim())
    .filter(Boolean);
  for (const path of readable) {
    if (!isAbsolute(path) || !existsSync(path)) {
      const cure = `List full paths, with "${delimiter}" between them.`;
      throw badSetting(PATHS, `names ${JSON.stringify(path)}, which is not the full path of anything`, cure);
    }
    const real = realpathSync(path);
    if (
      hidden.some((folder) => isWithin(folder, real)) ||
      LIVE_FOLDERS.some((live) => isWithin(real, live))
    ) {
      const problem = `names ${JSON.stringify(path)}, which would show the tests your home, Reeve's own files or other processes`;
      throw badSetting(PATHS, problem, "Name only the folders of toolchains and dependencies.");
    }
  }
  const program = programAt("bwrap", env);
  if (!program)
    throw badSetting(SANDBOX, "is bubblewrap, and bwrap is not on PATH", "Install bubblewrap 0.8 or later.");
  return bubblewrap({ program, readable: readable.map((path) => resolve(path)), hidden, limits });
}

/** The home, the store's folder, and those where Reeve runs and keeps other copies. */
function privateFolders(env: Env): string[] {
  const home = setting(env, "HOME") ?? homedir();
  const data = join(setting(env, "XDG_DATA_HOME") ?? join(home, ".local/share"), "reeve");
  const store = setting(env, "REEVE_STORE");
  const stores = store && !store.includes("://") ? [dirname(realOf(store))] : [];
  return [...new Set([home, data, ...stores, process.cwd(), tmpdir()].map(realOf))];
}

const realOf = (path: string) => (existsSync(path) ? realpathSync(path) : resolve(path));

function programAt(name: string, env: Env): string | undefined {
  const folders = (env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return (name.includes("/") ? [resolve(name)] : folders.map((folder) => join(folder, name))).find(canRun);
}

function canRun(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}
