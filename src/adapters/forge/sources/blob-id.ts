import { createHash } from "node:crypto";

const SHA1_DIGITS = 40;

export type Algorithm = "sha1" | "sha256";

export const algorithmOf = (objectId: string): Algorithm =>
  objectId.length > SHA1_DIGITS ? "sha256" : "sha1";

/** Gives git's id for a blob of that size, once it has been fed the content. */
export const blobHash = (algorithm: Algorithm, size: number) =>
  createHash(algorithm).update(`blob ${size}\0`);

export function blobId(algorithm: Algorithm, bytes: Uint8Array): string {
  return blobHash(algorithm, bytes.length).update(bytes).digest("hex");
}
