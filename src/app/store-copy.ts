import { copyStore } from "../adapters/store/copy.ts";
import { GIT_REF, storeFromEnv } from "../adapters/store/from-env.ts";
import { UsageError } from "../domain/errors.ts";
import { slugOf } from "../domain/pull.ts";
import { keyOf } from "../engine/documents.ts";
import { scopeByName } from "../trust/ledger.ts";
import type { Host } from "./host.ts";
import { openRepository, type RepoOption } from "./target.ts";

type Options = RepoOption & { force?: boolean };

const isRef = (setting: string) => setting.trim() === GIT_REF;

export async function storeCopy(host: Host, from: string, to: string, options: Options) {
  const forge = [from, to].some(isRef) ? await openRepository(host, options.repo) : undefined;
  const open = async (place: "FROM" | "TO", setting: string) => {
    // An unset shell variable must not stand for the default store.
    if (!setting.trim()) throw new UsageError({ place, problem: "it is empty", cure: "Name a store." });
    return storeFromEnv({ ...host.env, REEVE_STORE: setting }, host.cwd, {
      place,
      forge,
      mustExist: place === "FROM",
    });
  };
  const source = await open("FROM", from);
  try {
    // Whoever can read one repository's secrets can open its ref, so it gets nothing of any other.
    const prefixes =
      forge && isRef(to)
        ? [`${keyOf(forge)}/`, `${scopeByName(forge.host, slugOf(forge.repository))}/`]
        : undefined;
    return await copyStore(source, () => open("TO", to), { force: options.force ?? false, prefixes });
  } finally {
    await source.close();
  }
}
