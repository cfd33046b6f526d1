import { createHmac, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import type { Context } from "hono";
import type { Site } from "../forge/address.ts";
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

export function webhook(setting: Setting) {
  return async (c: Context<{ Bindings: HttpBindings }>) => {
    const result = await take(c.env.incoming, setting);
    setting.telemetry.delivered(result);
    // Written straight to the socket: building a Response takes longer than checking the signature.
    const [text, status] = ANSWERS[result];
    c.env.outgoing
      .writeHead(status, { "Content-Type": "text/plain", "Content-Length": text.length })
      .end(text);
    return RESPONSE_ALREADY_SENT;
  };
}

async function take(
  request: IncomingMessage,
  { secret, receive, telemetry }: Setting,
): Promise<DeliveryResult> {
  const signature = signatureOf(request);
  if (!secret || !signature) return "unsigned";
  const body = await readUpTo(MAX_DELIVERY_BYTES, request);
  if (!body) return "too-large";
  if (!timingSafeEqual(signature, createHmac("sha256", secret).update(body).digest())) return "unsigned";
  const payload = payloadOf(body.toString());
  if (payload === undefined) return "malformed";

  // Gitea sends GitHub's headers too.
  const { "x-gitea-event": giteaEvent, "x-github-event": event = giteaEvent } = request.headers;
  try {
    const isQueued = await receive({ forge: giteaEvent ? "gitea" : "github", event: String(event), payload });
    return isQueued ? "queued" : "ignored";
  } catch (error) {
    await telemetry.fault("A delivery could not be queued", error);
    return "failed";
  }
}

function signatureOf({ headers }: IncomingMessage): Buffer | undefined {
  const given = headers["x-hub-signature-256"] ?? `sha256=${headers["x-gitea-signature"]}`;
  const hex = /^sha256=([0-9a-f]{64})$/i.exec(String(given))?.[1];
  return hex === undefined ? undefined : Buffer.from(hex, "hex");
}

/** Undefined if the body is longer, whatever its header says. */
async function readUpTo(limit: number, request: IncomingMessage): Promise<Buffer | undefined> {
  if (Number(request.headers["content-length"]) > limit) return undefined;
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let length = 0;
    request.on("data", (chunk: Buffer) => {
      length += chunk.length;
      if (length <= limit) chunks.push(chunk);
      else resolve(undefined);
    });
    request.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

/** A plain hook on GitHub sends a form unless it is told otherwise. */
function payloadOf(body: string): unknown {
  const isForm = !body.trimStart().startsWith("{");
  try {
    return JSON.parse((isForm && new URLSearchParams(body).get("payload")) || body);
  } catch {
    return undefined;
  }
}
