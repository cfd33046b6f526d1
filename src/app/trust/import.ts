import { z } from "zod";
import { abilityOf, type Forge } from "../../adapters/forge/port.ts";
import { MAX_SAVED_BYTES, parseSavedJson } from "../../adapters/forge/saved/json.ts";
import { UsageError } from "../../domain/errors.ts";
import { slugOf } from "../../domain/pull.ts";
import { isPortable, verified } from "../../trust/portable.ts";
import { readPredecessor } from "../../trust/predecessor.ts";
import { importHistories, importReferences } from "../../trust/transfer.ts";
import type { Host } from "../host.ts";
import { readInput } from "../input.ts";
import { forgeIfAny } from "../target.ts";
import { type TrustContext, type TrustOptions, withForge, withoutForge, withTrust } from "./open.ts";

type Source = { data: unknown; place: string };

/** The newer first: where both are set, the older was left behind. */
const VARIABLES = ["CONTRIBUTOR_TRUST_V2", "CONTRIBUTOR_TRUST"];
const CURE = "Save it with `gh variable get CONTRIBUTOR_TRUST > trust.json`. Nothing was imported.";

/** The value as text, alone or as `gh variable get --json` and the API wrap it. */
const Wrapped = z.union([z.string(), z.object({ value: z.string() }).transform(({ value }) => value)]);

export async function importTrust(host: Host, file: string | undefined, options: TrustOptions) {
  const take = async (context: TrustContext, source: Source) => {
    const imported = await (isPortable(source.data) ? takeSigned : takePredecessor)(context, source);
    return { imported, from: source.place, slug: context.ledger.slug };
  };
  if (file === undefined) {
    return withTrust(host, options, withForge, async (context) =>
      take(context, await fromVariable(context.forge)),
    );
  }
  const { bytes, place } = await readInput(host, file, MAX_SAVED_BYTES);
  const source = sourceOf(bytes, place);
  // Only a signed record needs the policy, which may be on the forge.
  return withTrust(host, options, isPortable(source.data) ? forgeIfAny : withoutForge, (context) =>
    take(context, source),
  );
}

function sourceOf(bytes: Uint8Array, place: string): Source {
  const data = parseSavedJson(bytes, place, CURE);
  const inner = Wrapped.safeParse(data).data;
  return { data: inner === undefined ? data : parseSavedJson(Buffer.from(inner), place, CURE), place };
}

async function fromVariable(forge: Forge): Promise<Source> {
  const { repository } = forge;
  const history = abilityOf(forge, "history");
  for (const name of VARIABLES) {
    const value = (await history.variable(name))?.trim();
    if (value && value !== "{}") return sourceOf(Buffer.from(value), `the variable ${name}`);
  }
  throw new UsageError({
    place: slugOf(repository),
    problem: `neither ${VARIABLES.join(" nor ")} holds anything`,
    cure: "Name a file, such as .github/contributor-trust.json, or run `reeve trust backfill`.",
  });
}

async function takePredecessor({ ledger, now }: TrustContext, { data, place }: Source): Promise<number> {
  const histories = readPredecessor(data, place, now);
  await importHistories(ledger, histories);
  return histories.size;
}

async function takeSigned(context: TrustContext, { data, place }: Source): Promise<number> {
  const { issuers } = (await context.policy()).trust;
  const record = verified(data, { place, host: context.ledger.host, issuers, now: context.now });
  await importReferences(context.ledger, record);
  return record.accounts.length;
}
