import { modelFromEnv } from "../../adapters/model/from-env.ts";
import type { ConfigOption } from "../../app/config.ts";
import { EXIT, type ExitCode, type Host } from "../../app/host.ts";
import { progress } from "../../app/output.ts";
import { repositoryAddress } from "../../app/target.ts";
import { HOW_TO_ADD_A_MODEL } from "../../app/views/review.ts";
import { withSharedWiring } from "../../app/wiring.ts";
import { runServer, type ServerOptions } from "./serve.ts";

export async function serve(
  host: Host,
  repositories: string[],
  options: ConfigOption & ServerOptions,
): Promise<ExitCode> {
  const listed = await Promise.all(repositories.map((repository) => repositoryAddress(host, repository)));
  return withSharedWiring(host, { ...options, watch: true }, async (wire, store) => {
    if (!modelFromEnv(host.env)) progress(host, HOW_TO_ADD_A_MODEL);
    await runServer({ host, listed, wire, store }, options);
    return EXIT.clear;
  });
}
