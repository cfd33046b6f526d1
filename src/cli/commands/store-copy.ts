import { UsageError } from "../../domain/errors.ts";
import { forgeFromEnv } from "../../forge/from-env.ts";
import { copyStore } from "../../store/copy.ts";
import { GIT_REF, storeFromEnv } from "../../store/from-env.ts";
import { EXIT, type ExitCode, type Host } from "../host.ts";
import { painter, printJson, printLines } from "../output.ts";
import { type RepoOption, repositoryAddress } from "../target.ts";

type Options = RepoOption & { force?: boolean; json?: boolean };

export async function storeCopy(host: Host, from: string, to: string, options: Options): Promise<ExitCode> {
  const open = async (place: "FROM" | "TO", setting: string) => {
    // An unset shell variable must not stand for the default store.
    if (!setting.trim()) throw new UsageError({ place, problem: "it is empty", cure: "Name a store." });
    return storeFromEnv({ ...host.env, REEVE_STORE: setting }, host.cwd, {
      place,
      forge:
        setting.trim() === GIT_REF
          ? await forgeFromEnv(await repositoryAddress(host, options.repo), host.env)
          : undefined,
      mustExist: place === "FROM",
    });
  };
  const source = await open("FROM", from);
  try {
    const copied = await copyStore(source, () => open("TO", to), { force: options.force ?? false });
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
