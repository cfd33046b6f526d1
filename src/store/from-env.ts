import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { UsageError } from "../domain/errors.ts";
import type { Store } from "./port.ts";

type Options = {
  /** Where the setting was given, for messages. */
  place?: string;
  /** Refuses a store that is not there, rather than create it. */
  mustExist?: boolean;
};

export function isPostgres(setting: string): boolean {
  return /^postgres(ql)?:\/\//i.test(setting);
}

/** Each store's library is loaded only when that store is the one in use. */
export async function storeFromEnv(
  env: Record<string, string | undefined>,
  cwd: string,
  { place = "REEVE_STORE", mustExist = false }: Options = {},
): Promise<Store> {
  const setting = env.REEVE_STORE?.trim() || join(envPaths("reeve", { suffix: "" }).data, "reeve.db");
  if (isPostgres(setting)) return (await import("./postgres.ts")).openPostgresStore(setting, { mustExist });
  // Another kind of database address may hold a password, so it is never shown, or taken for a path.
  if (setting === "git-ref" || /:\/\/|\bpassword=|^postgres(ql)?:/i.test(setting)) {
    throw new UsageError({
      place,
      problem: "Reeve has no such kind of store",
      cure: "Give a file's path, postgres://USER@HOST/DATABASE or git-ref.",
    });
  }
  const path = resolve(cwd, setting);
  if (mustExist && !existsSync(path)) {
    throw new UsageError({ place: path, problem: "there is no such store", cure: "Check the path." });
  }
  return (await import("./sqlite.ts")).openSqliteStore(path);
}
