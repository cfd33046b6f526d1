import type { KeyObject } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { messageOf, UsageError } from "../../domain/errors.ts";
import { decodeText } from "../../text/decode.ts";
import { DAY_MS } from "../../trust/career.ts";
import { newKey, readKey, STATEMENT_KIND, type Statement, signed } from "../../trust/portable.ts";
import { ownScores } from "../../trust/transfer.ts";
import type { Host } from "../host.ts";
import { readInput } from "../input.ts";
import { forgeIfAny } from "../target.ts";
import { type TrustOptions, withTrust } from "./open.ts";

type ExportOptions = TrustOptions & { sign?: boolean; key?: string; days: number };

const MAX_KEY_BYTES = 16_384;

export async function exportTrust(host: Host, options: ExportOptions) {
  const key = options.sign || options.key !== undefined ? await signingKey(host, options.key) : undefined;
  return withTrust(host, { ...options, dryRun: true }, forgeIfAny, async ({ ledger, now, policy }) => {
    const { accounts, unbound } = await ownScores(ledger, (await policy()).trust, now);
    const statement: Statement = {
      kind: STATEMENT_KIND,
      host: ledger.host,
      repository: ledger.slug.toLowerCase(),
      issuedAt: now.toISOString(),
      expiresAt: new Date(now.getTime() + options.days * DAY_MS).toISOString(),
      accounts,
    };
    return { record: key ? signed(statement, key) : statement, leftOut: unbound.length };
  });
}

async function signingKey(host: Host, file: string | undefined): Promise<KeyObject> {
  if (file !== undefined) {
    const { bytes, place } = await readInput(host, file, MAX_KEY_BYTES);
    return readKey(decodeText(bytes), place);
  }
  if (host.env.REEVE_TRUST_KEY) return readKey(host.env.REEVE_TRUST_KEY, "REEVE_TRUST_KEY");
  throw new UsageError({
    place: "--sign",
    problem: "there is no key",
    cure: "Make one with `reeve trust keygen FILE`, then add --key FILE or put its text in REEVE_TRUST_KEY.",
  });
}

/** Writes a private key, and gives its public half. */
export async function keygen(host: Host, file: string) {
  const { privatePem, publicKey } = newKey();
  await writeFile(resolve(host.cwd, file), privatePem, { flag: "wx", mode: 0o600 }).catch((error) => {
    throw new UsageError({
      place: file,
      problem: `the key was not written (${messageOf(error)})`,
      cure: "Name a new file in a folder that you can write to.",
    });
  });
  return publicKey;
}
