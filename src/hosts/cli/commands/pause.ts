import { forgeFromEnv } from "../../../adapters/forge/from-env.ts";
import { PAUSE_LABEL } from "../../../adapters/forge/pause-label.ts";
import type { Forge } from "../../../adapters/forge/port.ts";
import { EXIT, type ExitCode, type Host } from "../../../app/host.ts";
import { painter, printLines } from "../../../app/output.ts";
import { repositoryAddress } from "../../../app/target.ts";

export async function setPause(host: Host, repository: string | undefined, on: boolean): Promise<ExitCode> {
  const forge = await forgeFromEnv(await repositoryAddress(host, repository), host.env);
  const wasOn = await forge.pause.isOn();
  await forge.pause.set(on);
  const slug = `${forge.repository.owner}/${forge.repository.name}`;
  const paint = painter(host);
  const lines = on ? paused(forge, slug, wasOn) : resumed(slug, wasOn);
  printLines(
    host,
    lines.map((line) => paint(line)),
  );
  return EXIT.clear;
}

function paused({ kind }: Forge, slug: string, wasOn: boolean): string[] {
  return [
    `Reeve is ${wasOn ? "already " : ""}paused on ${slug}. Wherever it runs, it writes nothing there.`,
    "Its verdicts stay as they are, and a new push gets none.",
    ...(kind === "github" ? ["GitHub still merges whatever is in a merge queue already."] : []),
    `To end the pause, run \`reeve resume ${slug}\`, or delete the label ${PAUSE_LABEL.name}.`,
  ];
}

function resumed(slug: string, wasOn: boolean): string[] {
  if (!wasOn) return [`Reeve was not paused on ${slug}.`];
  return [`Reeve is no longer paused on ${slug}. It catches up on its next pass.`];
}
