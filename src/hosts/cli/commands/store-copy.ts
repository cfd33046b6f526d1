import { forgeFromEnv } from "../../../adapters/forge/from-env.ts";
import { copyStore } from "../../../adapters/store/copy.ts";
import { GIT_REF, storeFromEnv } from "../../../adapters/store/from-env.ts";
import { EXIT, type ExitCode, type Host } from "../../../app/host.ts";
import { painter, printJson, printLines } from "../../../app/output.ts";
import { type RepoOption, repositoryAddress } from "../../../app/target.ts";
import { UsageError } from "../../../domain/errors.ts";
import { keyOf } from "../../../engine/documents.ts";
import { placeOf, scopeByName } from "../../../trust/shelf.ts";

type Options = RepoOption & { force?: boolean; json?: boolean };

const isRef = (setting: string) => setting.trim() === GIT_REF;

export async function storeCopy(host: Host, from: string, to: string, options: Options): Promise<ExitCode> {
  const forge = [from, to].some(isRef)
    ? await forgeFromEnv(await repositoryAddress(host, options.repo), host.env)
    : undefined;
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
      forge && isRef(to) ? [`${keyOf(forge)}/`, `${scopeByName(placeOf(source, forge))}/`] : undefined;
    const copied = await copyStore(source, () => open("TO", to), { force: options.force ?? false, prefixes });
    const lines = [
      `From: ${copied.from}`,
      `To: ${copied.to}`,
      `Documents: ${copied.documents}, all read back and checked (${copied.written} written, ${copied.removed} removed)`,
    ];
    const paint = painter(host);
    if (options.json) printJson(host, copied);
    else
      printLines(
        host,
        lines.map((line) => paint(line)),
      );
    return EXIT.clear;
  } finally {
    await source.close();
  }
}
