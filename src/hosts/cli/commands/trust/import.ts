import { z } from "zod";
import type { Forge } from "../../../../adapters/forge/port.ts";
import { MAX_SAVED_BYTES, parseSavedJson } from "../../../../adapters/forge/saved/json.ts";
import type { ExitCode, Host } from "../../../../app/host.ts";
import { readInput } from "../../../../app/input.ts";
import { UsageError } from "../../../../domain/errors.ts";
import { count } from "../../../../text/words.ts";
import { isPortable, verified } from "../../../../trust/portable.ts";
import { readPredecessor } from "../../../../trust/predecessor.ts";
import { importHistories, importReferences } from "../../../../trust/transfer.ts";
import {
  atDesk,
  type Desk,
  reportChange,
  type TrustOptions,
  withForge,
  withForgeIfAny,
  withoutForge,
} from "./desk.ts";

type Source = { data: unknown; place: string };

/** The newer first: where both are set, the older was left behind. */
const VARIABLES = ["CONTRIBUTOR_TRUST_V2", "CONTRIBUTOR_TRUST"];
const CURE = "Save it with `gh variable get CONTRIBUTOR_TRUST > trust.json`. Nothing was imported.";

/** The value as text, alone or as `gh variable get --json` and the API wrap it. */
const Wrapped = z.union([z.string(), z.object({ value: z.string() }).transform(({ value }) => value)]);

export async function importTrust(
  host: Host,
  file: string | undefined,
  options: TrustOptions,
): Promise<ExitCode> {
  const take = async (desk: Desk, source: Source) => {
    const imported = await (isPortable(source.data) ? takeSigned : takePredecessor)(desk, source);
    const text = `Imported ${count(imported, "contributor")} from ${source.place} into ${desk.place.slug}.`;
    await reportChange(host, options, desk, text, { imported, from: source.place });
  };
  if (file === undefined) {
    return atDesk(host, options, withForge, async (desk) => take(desk, await fromVariable(desk.forge)));
  }
  const { bytes, place } = await readInput(host, file, MAX_SAVED_BYTES);
  const source = sourceOf(bytes, place);
  // Only a signed record needs the policy, which may be on the forge.
  return atDesk(host, options, isPortable(source.data) ? withForgeIfAny : withoutForge, (desk) =>
    take(desk, source),
  );
}

function sourceOf(bytes: Uint8Array, place: string): Source {
  const data = parseSavedJson(bytes, place, CURE);
  const inner = Wrapped.safeParse(data).data;
  return { data: inner === undefined ? data : parseSavedJson(Buffer.from(inner), place, CURE), place };
}

async function fromVariable({ history, repository }: Forge): Promise<Source> {
  for (const name of VARIABLES) {
    const value = (await history.variable(name))?.trim();
    if (value && value !== "{}") return sourceOf(Buffer.from(value), `the variable ${name}`);
  }
  throw new UsageError({
    place: `${repository.owner}/${repository.name}`,
    problem: `neither ${VARIABLES.join(" nor ")} holds anything`,
    cure: "Name a file, such as .github/contributor-trust.json, or run `reeve trust backfill`.",
  });
}

async function takePredecessor({ book, now }: Desk, { data, place }: Source): Promise<number> {
  const histories = readPredecessor(data, place, now);
  await importHistories(book, histories);
  return histories.size;
}

async function takeSigned(desk: Desk, { data, place }: Source): Promise<number> {
  const { issuers } = (await desk.policy()).trust;
  const record = verified(data, { place, host: desk.place.host, issuers, now: desk.now });
  await importReferences(desk.book, record);
  return record.accounts.length;
}
