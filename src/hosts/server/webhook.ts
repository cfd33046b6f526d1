import type { IncomingMessage, RequestListener } from "node:http";
import type { Site } from "../../adapters/forge/address.ts";
import type { Events, ForgeEvent } from "../../adapters/forge/events-port.ts";
import { readUpTo } from "../../domain/read-up-to.ts";
import type { DeliveryResult, Telemetry } from "./telemetry.ts";

/** Anyone can make the server hold this much before a signature is checked. A sweep finds what a larger one told. */
export const MAX_DELIVERY_BYTES = 5 * 2 ** 20;

/** How long the rest of a refused delivery may go on coming, so that its sender can read the answer. */
const DRAIN_MS = 500;

type Setting = {
  secret: string | undefined;
  sites: Site[];
  /** False if the event called for no work. */
  receive(site: Site, event: ForgeEvent): Promise<boolean>;
  telemetry: Telemetry;
};

const ANSWERS = {
  queued: ["Queued.", 202],
  ignored: ["Nothing to do.", 200],
  unsigned: [
    "The signature is missing or wrong. The hook and REEVE_WEBHOOK_SECRET need the same secret.",
    401,
  ],
  "too-large": ["The delivery is too large. The next sweep finds what it was about.", 413],
  malformed: ["The body is not JSON.", 400],
  failed: ["The work could not be queued. The next sweep finds it.", 503],
} as const;

export const isDelivery = ({ method, url = "" }: IncomingMessage) =>
  method === "POST" && /^\/webhook(\?|$)/.test(url);

/** A plain Node listener: with Hono's routing and its web objects, a delivery takes over half as much CPU again. */
export async function webhook(setting: Setting): Promise<RequestListener> {
  const { sites, telemetry } = setting;
  const senders = await Promise.all(
    sites.map(async (site) => ({ site, events: await site.driver.events() })),
  );
  return async (incoming, outgoing) => {
    const result = await take(incoming, senders, setting).catch(async (error: unknown) => {
      await telemetry.fault("A delivery could not be queued", error);
      return "failed" as const;
    });
    telemetry.delivered(result);
    const [text, status] = ANSWERS[result];
    outgoing.statusCode = status;
    outgoing.setHeader("Content-Type", "text/plain; charset=UTF-8").end(text);
    if (incoming.readableEnded) return;
    incoming.resume();
    setTimeout(() => incoming.complete || incoming.destroy(), DRAIN_MS).unref();
  };
}

async function take(
  incoming: IncomingMessage,
  senders: { site: Site; events: Events }[],
  { secret, receive }: Setting,
): Promise<DeliveryResult> {
  const headers = { get: (name: string) => incoming.headers[name]?.toString() ?? null };
  if (!secret) return "unsigned";
  if (Number(headers.get("content-length")) > MAX_DELIVERY_BYTES) return "too-large";
  const request = { body: incoming.iterator({ destroyOnReturn: false }) };
  // Anyone can break off a request, so that is no fault to log.
  const body = await readUpTo(request, MAX_DELIVERY_BYTES).catch(() => null);
  if (body === null) return "malformed";
  if (!body) return "too-large";

  let result: DeliveryResult = "unsigned";
  for (const { site, events } of senders) {
    if (!events.isSigned(headers, body, secret)) continue;
    result = "ignored";
    const name = events.nameIn(headers);
    if (name === undefined) continue;
    const payload = payloadOf(body.toString());
    if (payload === undefined) return "malformed";
    return (await receive(site, events.parse(name, payload))) ? "queued" : "ignored";
  }
  return result;
}

/** A plain hook sends a form unless it is told otherwise. */
function payloadOf(body: string): unknown {
  const isForm = !body.trimStart().startsWith("{");
  try {
    return JSON.parse((isForm && new URLSearchParams(body).get("payload")) || body);
  } catch {
    return undefined;
  }
}
