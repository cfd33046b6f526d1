import { EXIT, type ExitCode, type Host } from "../../../app/host.ts";
import { painter, printJson, printLines } from "../../../app/output.ts";
import { statsOf } from "../../../app/stats.ts";
import { mayUseRef, withStore } from "../../../app/stores.ts";
import { forgeIfAny, repositoryAddress } from "../../../app/target.ts";
import { UsageError } from "../../../domain/errors.ts";
import { statsText } from "../render/stats.ts";

export async function stats(
  host: Host,
  repository: string | undefined,
  options: { json?: boolean },
): Promise<ExitCode> {
  const forge =
    repository !== undefined && mayUseRef(host)
      ? await forgeIfAny(host, await repositoryAddress(host, repository))
      : undefined;
  const all = await withStore(host, statsOf, forge);
  const chosen = all.filter(
    (one) => repository === undefined || one.repository.toLowerCase() === repository.toLowerCase(),
  );
  if (repository !== undefined && chosen.length === 0) {
    throw new UsageError({
      place: repository,
      problem: "Reeve has never run on it with this store",
      cure: "Check the name, and REEVE_STORE.",
    });
  }
  if (options.json) printJson(host, { repositories: chosen });
  else if (chosen.length === 0) printLines(host, ["Reeve has not run on any repository with this store."]);
  else
    printLines(
      host,
      chosen.flatMap((one) => statsText(one, painter(host))),
    );
  return EXIT.clear;
}
