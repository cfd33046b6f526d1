import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import type { Env } from "../../domain/env.ts";
import { UsageError } from "../../domain/errors.ts";
import type { RefHolder, RefOptions } from "./git-ref/store.ts";
import type { Store } from "./port.ts";

export const GIT_REF = "git-ref";

type Options = RefOptions & {
  /** The repository whose state is meant. Only a git ref needs it. */
  forge?: RefHolder;
  /** Where the setting was given, for messages. */
  place?: string;
  /** Refuses a store that is not there, rather than create it. */
  mustExist?: boolean;
};

export class NoSuchStore extends UsageError {}

export function isPostgres(setting: string): boolean {
  return /^postgres(ql)?:\/\//i.test(setting);
}

/** Each store's library is loaded only when that store is the one in use. */
export async function storeFromEnv(
  env: Env,
  cwd: string,
  { place = "REEVE_STORE", mustExist = false, forge, dryRun }: Options = {},
): Promise<Store> {
  const setting = env.REEVE_STORE?.trim() || join(envPaths("reeve", { suffix: "" }).data, "reeve.db");
  if (isPostgres(setting)) return (await import("./postgres.ts")).openPostgresStore(setting, { mustExist });
  if (setting === GIT_REF) {
    if (!forge) {
      const problem = "a git ref belongs to one repository, and none was named or could be reached";
      throw new UsageError({ place, problem, cure: "Name it as OWNER/NAME, and set GITHUB_TOKEN." });
    }
    if (mustExist && (await forge.stateRef?.tip()) === undefined) {
      const problem = "the repository has no state on a git ref";
      throw new UsageError({ place, problem, cure: "Check the repository's name." });
    }
    return (await import("./git-ref/store.ts")).openGitRefStore(forge, env.REEVE_STATE_KEY, { dryRun });
  }
  // Another kind of database address may hold a password, so it is never shown, or taken for a path.
  if (/:\/\/|\bpassword=|^postgres(ql)?:/i.test(setting)) {
    throw new UsageError({
      place,
      problem: "Reeve has no such kind of store",
      cure: "Give a file's path, postgres://USER@HOST/DATABASE or git-ref.",
    });
  }
  const path = resolve(cwd, setting);
  // Opening an empty file would make a store of it.
  if (mustExist && !(existsSync(path) && statSync(path).size > 0)) {
    throw new NoSuchStore({ place: path, problem: "there is no such store", cure: "Check the path." });
  }
  return (await import("./sqlite.ts")).openSqliteStore(path);
}
