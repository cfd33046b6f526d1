import type { KeyObject } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { resolve } from "node:path";
import { EXIT, type ExitCode, type Host } from "../../../../app/host.ts";
import { readInput } from "../../../../app/input.ts";
import { printJson, printLines, progress } from "../../../../app/output.ts";
import { messageOf, UsageError } from "../../../../domain/errors.ts";
import { decodeText } from "../../../../text/decode.ts";
import { count } from "../../../../text/words.ts";
import { DAY_MS } from "../../../../trust/career.ts";
import { newKey, readKey, STATEMENT_KIND, type Statement, signed } from "../../../../trust/portable.ts";
import { ownScores } from "../../../../trust/transfer.ts";
import { atDesk, type TrustOptions, withForgeIfAny } from "./desk.ts";

type ExportOptions = TrustOptions & { sign?: boolean; key?: string; days: number };

const MAX_KEY_BYTES = 16_384;

export async function exportTrust(host: Host, options: ExportOptions): Promise<ExitCode> {
  const key = options.sign || options.key !== undefined ? await signingKey(host, options.key) : undefined;
  return atDesk(host, { ...options, dryRun: true }, withForgeIfAny, async ({ place, now, policy }) => {
    const { accounts, unbound } = await ownScores(place, (await policy()).trust, now);
    const statement: Statement = {
      kind: STATEMENT_KIND,
      host: place.host,
      repository: place.slug.toLowerCase(),
      issuedAt: now.toISOString(),
      expiresAt: new Date(now.getTime() + options.days * DAY_MS).toISOString(),
      accounts,
    };
    printJson(host, key ? signed(statement, key) : statement);
    if (unbound.length === 0) return;
    progress(
      host,
      `Left out ${count(unbound.length, "login")} with no known account id. \`reeve trust backfill\` finds the authors of merged work.`,
    );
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

export async function keygen(host: Host, file: string): Promise<ExitCode> {
  const { privatePem, publicKey } = newKey();
  await writeFile(resolve(host.cwd, file), privatePem, { flag: "wx", mode: 0o600 }).catch((error) => {
    throw new UsageError({
      place: file,
      problem: `the key was not written (${messageOf(error)})`,
      cure: "Name a new file in a folder that you can write to.",
    });
  });
  progress(
    host,
    `Wrote the private key to ${file}. Others accept it by this public key, in \`trust.issuers\`:`,
  );
  printLines(host, [publicKey]);
  return EXIT.clear;
}
