import { createHmac, createSecretKey, type KeyObject, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, RequestListener } from "node:http";
import type { Site } from "../../adapters/forge/address.ts";
import { parseTop } from "../../text/json-top.ts";
import { isOfInterest, LEVELS_READ } from "./hints.ts";
import type { DeliveryResult, Telemetry } from "./telemetry.ts";

/** Anyone can make the server hold this much before a signature is checked. A sweep finds what a larger one told. */
export const MAX_DELIVERY_BYTES = 5 * 2 ** 20;

export type Delivery = { forge: Site["kind"]; event: string; payload: unknown };

type Setting = {
  secret: string | undefined;
  /** False if the delivery called for no work. */
  receive(delivery: Delivery): Promise<boolean>;
  telemetry: Telemetry;
};

const ANSWERS: Record<DeliveryResult, [string, number]> = {
  queued: ["Queued.", 202],
  ignored: ["Nothing to do.", 200],
  unsigned: [
    "The signature is missing or wrong. The hook and REEVE_WEBHOOK_SECRET need the same secret.",
    401,
  ],
  "too-large": ["The delivery is too large. The next sweep finds what it was about.", 413],
  malformed: ["The body is not JSON.", 400],
  failed: ["The work could not be queued. The next sweep finds it.", 503],
};

export function isDelivery({ method, url = "" }: IncomingMessage): boolean {
  return method === "POST" && /^\/webhook(\?|$)/.test(url);
}

/** It answers on the socket itself: a router, a Request and a Response take longer than checking the signature. */
export function webhook(setting: Setting): RequestListener {
  const { secret, telemetry } = setting;
  const key = secret ? createSecretKey(secret, "utf8") : undefined;
  return async (request, response) => {
    const result = await take(request, key, setting).catch(
      async (error: unknown): Promise<DeliveryResult> => {
        await telemetry.fault("A delivery could not be queued", error);
        return "failed";
      },
    );
    telemetry.delivered(result);
    const [text, status] = ANSWERS[result];
    response.writeHead(status, { "Content-Type": "text/plain", "Content-Length": text.length }).end(text);
  };
}

async function take(
  request: IncomingMessage,
  key: KeyObject | undefined,
  { receive }: Setting,
): Promise<DeliveryResult> {
  const signature = signatureOf(request);
  if (!key || !signature) return "unsigned";
  const body = await readUpTo(MAX_DELIVERY_BYTES, request);
  if (typeof body === "string") return body;
  if (!timingSafeEqual(signature, createHmac("sha256", key).update(body).digest())) return "unsigned";

  // Gitea sends GitHub's headers too.
  const { "x-gitea-event": giteaEvent, "x-github-event": named = giteaEvent } = request.headers;
  const event = String(named);
  if (!isOfInterest(event)) return "ignored";
  // Only names and numbers in ASCII are taken from it, so the rest need not be decoded.
  const payload = payloadOf(body.toString("latin1"));
  if (payload === undefined) return "malformed";
  return (await receive({ forge: giteaEvent ? "gitea" : "github", event, payload })) ? "queued" : "ignored";
}

function signatureOf({ headers }: IncomingMessage): Buffer | undefined {
  const given = headers["x-hub-signature-256"] ?? `sha256=${headers["x-gitea-signature"]}`;
  const hex = /^sha256=([0-9a-f]{64})$/i.exec(String(given))?.[1];
  return hex === undefined ? undefined : Buffer.from(hex, "hex");
}

/** The limit holds whatever the header says. Anyone can break off a request, so that is no fault to log. */
function readUpTo(limit: number, request: IncomingMessage): Promise<Buffer | "too-large" | "malformed"> {
  return new Promise((resolve) => {
    if (Number(request.headers["content-length"]) > limit) return resolve("too-large");
    const chunks: Buffer[] = [];
    let length = 0;
    request.on("data", (chunk: Buffer) => {
      length += chunk.length;
      if (length <= limit) chunks.push(chunk);
      else resolve("too-large");
    });
    request.on("end", () => resolve((chunks.length === 1 && chunks[0]) || Buffer.concat(chunks)));
    request.on("error", () => resolve("malformed"));
  });
}

/** A plain hook on GitHub sends a form unless it is told otherwise. */
function payloadOf(body: string): unknown {
  const isForm = !body.trimStart().startsWith("{");
  try {
    return parseTop((isForm && new URLSearchParams(body).get("payload")) || body, LEVELS_READ);
  } catch {
    return undefined;
  }
}
