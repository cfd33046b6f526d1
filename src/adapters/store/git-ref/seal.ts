import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from "node:crypto";
import { gunzipSync, gzipSync } from "node:zlib";
import { z } from "zod";
import { UsageError } from "../../../domain/errors.ts";
import { howToMakeRoom, STATE_LIMIT, STATE_REF } from "../../../domain/state-ref.ts";

const FORMAT = 1;
const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;
const HEADER = /^reeve-state (\d{1,6})\n/;

const State = z.object({
  /** Counts the writes, so that an older state can be told from a newer one. */
  sequence: z.number(),
  /** Random ids of the latest writes. A writer that got no answer looks for its own here. */
  writes: z.array(z.string()),
  /** The `sequence` at which the server was last seen to refuse a stale write. */
  provenAt: z.number().optional(),
  /** Keys, and their documents as JSON. */
  documents: z.array(z.tuple([z.string(), z.string()])),
});
export type State = z.infer<typeof State>;

export type Owner = { id: string; owner: string; name: string };

/** Turns a repository's whole state into one text that shows nothing but its size, and back. */
export class Seal {
  readonly place: string;
  readonly #key: Buffer;
  readonly #context: Buffer;
  readonly #startAfresh: string;
  readonly #makeRoom: string;

  constructor(secret: Buffer, { id, owner, name }: Owner) {
    this.place = `${STATE_REF} of ${owner}/${name}`;
    this.#context = Buffer.from(`reeve-state ${FORMAT} repository ${id}`);
    this.#key = Buffer.from(hkdfSync("sha256", secret, "", this.#context, 32));
    this.#makeRoom = howToMakeRoom(`${owner}/${name}`);
    this.#startAfresh = `delete the ref to start afresh: gh api -X DELETE repos/${owner}/${name}/git/${STATE_REF}`;
  }

  sizeOf(state: State): number {
    return this.#encrypt(state).length;
  }

  close(state: State): string {
    const text = this.#encrypt(state);
    if (text.length <= STATE_LIMIT) return text;
    const problem = `the state has outgrown the ${STATE_LIMIT / 2 ** 20} MB that a git ref may hold`;
    throw new UsageError({ place: this.place, problem, cure: this.#makeRoom });
  }

  #encrypt(state: State): string {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#key, nonce).setAAD(this.#context);
    const body = Buffer.concat([cipher.update(gzipSync(JSON.stringify(state))), cipher.final()]);
    return `reeve-state ${FORMAT}\n${Buffer.concat([nonce, cipher.getAuthTag(), body]).toString("base64")}\n`;
  }

  open(text = ""): State {
    const [header = "", format] = HEADER.exec(text) ?? [];
    if (Number(format) > FORMAT) {
      const problem = "a newer Reeve wrote it, or it was edited";
      throw new UsageError({ place: this.place, problem, cure: `Upgrade Reeve, or ${this.#startAfresh}` });
    }
    const state =
      Number(format) === FORMAT && this.#decrypt(Buffer.from(text.slice(header.length), "base64"));
    if (state) return state;
    throw new UsageError({
      place: this.place,
      problem:
        "REEVE_STATE_KEY does not open it: the key is wrong, or the state was edited or is another repository's",
      cure: `Reeve has left it as it is. Set the key that wrote it, or ${this.#startAfresh}`,
    });
  }

  #decrypt(bytes: Buffer): State | undefined {
    const bodyStart = NONCE_BYTES + TAG_BYTES;
    try {
      const decipher = createDecipheriv(CIPHER, this.#key, bytes.subarray(0, NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      });
      decipher.setAAD(this.#context).setAuthTag(bytes.subarray(NONCE_BYTES, bodyStart));
      const packed = Buffer.concat([decipher.update(bytes.subarray(bodyStart)), decipher.final()]);
      return State.parse(JSON.parse(gunzipSync(packed).toString()));
    } catch {
      return undefined;
    }
  }
}
