import {
  createPrivateKey,
  createPublicKey,
  generateKeyPairSync,
  type KeyObject,
  sign,
  verify,
} from "node:crypto";
import { z } from "zod";
import { UsageError } from "../domain/errors.ts";
import type { TrustSettings } from "../policy/trust-settings.ts";
import { FIRST_FAULT } from "../text/first-fault.ts";

export const STATEMENT_KIND = "reeve-trust/1";
const KEY_PREFIX = "ed25519:";
const CLOCK_SKEW_MS = 3_600_000;

/** What one repository says of its contributors. Ids mean something only on that host. */
const Statement = z.strictObject({
  kind: z.literal(STATEMENT_KIND),
  host: z.string(),
  repository: z.string(),
  issuedAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
  accounts: z.array(
    z.strictObject({ id: z.string().regex(/^\d+$/), login: z.string(), score: z.number().min(0).max(100) }),
  ),
});
export type Statement = z.infer<typeof Statement>;

const Signed = Statement.extend({ issuer: z.string(), signature: z.string() });
export type Signed = z.infer<typeof Signed>;

/** In the predecessor's files every value is an object, even that of a login such as `kind`. */
const LooksPortable = z.union([z.object({ kind: z.string() }), z.object({ signature: z.string() })]);
export const isPortable = (data: unknown) => LooksPortable.safeParse(data).success;

export function newKey(): { privatePem: string; publicKey: string } {
  const { privateKey } = generateKeyPairSync("ed25519");
  return {
    privatePem: privateKey.export({ type: "pkcs8", format: "pem" }).toString(),
    publicKey: nameOf(privateKey),
  };
}

export function readKey(pem: string, place: string): KeyObject {
  const fault = new UsageError({
    place,
    problem: "not an Ed25519 private key",
    cure: "Make one with `reeve trust keygen FILE`.",
  });
  let key: KeyObject;
  try {
    // A secret pasted into a one-line field often has its line breaks written out.
    key = createPrivateKey(pem.replaceAll("\\n", "\n").trim());
  } catch {
    throw fault;
  }
  if (key.asymmetricKeyType !== "ed25519") throw fault;
  return key;
}

const nameOf = (key: KeyObject) => `${KEY_PREFIX}${createPublicKey(key).export({ format: "jwk" }).x}`;

/** Every field in a fixed order, so that the signature outlives a change of spacing or key order. */
function canonical({ kind, host, repository, issuedAt, expiresAt, accounts }: Statement, issuer: string) {
  const rows = accounts.map(({ id, login, score }) => [id, login, score]);
  return Buffer.from(JSON.stringify([kind, issuer, host, repository, issuedAt, expiresAt, rows]));
}

export function signed(statement: Statement, key: KeyObject): Signed {
  const issuer = nameOf(key);
  return {
    ...statement,
    issuer,
    signature: sign(null, canonical(statement, issuer), key).toString("base64url"),
  };
}

function isGenuine(record: Signed): boolean {
  const x = record.issuer.slice(KEY_PREFIX.length);
  const key = createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x }, format: "jwk" });
  const signature = Buffer.from(record.signature, "base64url");
  // Node skips what is not Base64, so several texts would pass as one signature.
  if (signature.toString("base64url") !== record.signature) return false;
  return verify(null, canonical(record, record.issuer), key, signature);
}

type Receiver = { place: string; host: string; issuers: TrustSettings["issuers"]; now: Date };

/** The record, if all of it can be believed here. */
export function verified(data: unknown, { place, host, issuers, now }: Receiver): Signed {
  const refusal = (problem: string, cure = "Ask its issuer for a new `reeve trust export --sign`.") =>
    new UsageError({ place, problem, cure: `${cure} Nothing was imported.` });
  const { data: record, error } = Signed.safeParse(data, FIRST_FAULT);
  if (!record) {
    if (Statement.safeParse(data, FIRST_FAULT).success) throw refusal("it is not signed");
    const field = z.core.toDotPath(error.issues[0]?.path ?? []) || "a field";
    throw refusal(`it is not a whole signed record: ${field} is not as Reeve writes it`);
  }
  if (!issuers.some(({ key }) => key === record.issuer)) {
    throw refusal(
      "its issuer is unknown",
      "Get the public key from the issuer, not from this file, and add it to `trust.issuers` in the policy.",
    );
  }
  if (!isGenuine(record)) throw refusal("it was changed after it was signed");
  if (Date.parse(record.expiresAt) <= now.getTime()) throw refusal(`it expired at ${record.expiresAt}`);
  if (Date.parse(record.issuedAt) > now.getTime() + CLOCK_SKEW_MS) {
    throw refusal(`it is dated ${record.issuedAt}, in the future`, "Check both machines' clocks.");
  }
  if (record.host !== host) {
    throw refusal(`its accounts are on ${record.host}, not ${host}`, "Trust cannot move between forges.");
  }
  return record;
}
