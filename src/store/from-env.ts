import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { UsageError } from "../domain/errors.ts";
import type { Store } from "./port.ts";

/** Each store's library is loaded only when that store is the one in use. */
export async function storeFromEnv(env: Record<string, string | undefined>, cwd: string): Promise<Store> {
  const setting = env.REEVE_STORE?.trim() || join(envPaths("reeve", { suffix: "" }).data, "reeve.db");
  if (setting === "git-ref" || /^[a-z][\w+]+:\/\//i.test(setting)) {
    throw new UsageError({
      place: "REEVE_STORE",
      problem: "this version of Reeve keeps its state in SQLite only",
      cure: "Set it to a file's path, or unset it.",
    });
  }
  return (await import("./sqlite.ts")).openSqliteStore(resolve(cwd, setting));
}
