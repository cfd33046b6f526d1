import { addUsage, NO_USAGE, type Usage } from "../../domain/review.ts";
import type { FailedCall, Model, ModelReply, ModelRequest, Price, Rates, ToolRound, Turn } from "./port.ts";
import { priceForCaps } from "./prices.ts";
import { retold } from "./transcript.ts";

type Failed = FailedCall & { usage: Usage };

/** `spare` answers when `first` has an outage. A refusal or a bad answer is no outage. */
export function withFallback(first: Model, spare: Model): Model {
  async function ask(request: ModelRequest): Promise<ModelReply> {
    // Whoever took a conversation over finishes it, so that no further step waits for a time-out.
    if (request.turns.some(isSpares)) return askSpare(spare, request);
    const reply = await first.ask(request);
    const isOutage = "failure" in reply && reply.failure.transient && !reply.rejectsTools;
    return isOutage ? afterOutage(reply, await askSpare(spare, request), spare) : reply;
  }
  const price = dearer(priceForCaps(first), priceForCaps(spare));
  return { ...first, price, looksUpAlone: first.looksUpAlone || spare.looksUpAlone, ask };
}

const isSpares = (turn: Turn | ToolRound) => turn.role === "tools" && turn.byFallback;

async function askSpare(spare: Model, request: ModelRequest): Promise<ModelReply> {
  // Providers reject calls that bear another's ids and signatures, or lack their own.
  const turns = request.turns.flatMap<Turn | ToolRound>((turn) => (isSpares(turn) ? turn : retold(turn)));
  const reply = await spare.ask({ ...request, turns });
  if ("failure" in reply) return reply;
  const toolUse = reply.toolUse && { ...reply.toolUse, byFallback: true };
  return { ...reply, usage: { ...reply.usage, fallback: spare.name }, ...(toolUse && { toolUse }) };
}

function afterOutage(outage: Failed, reply: ModelReply, spare: Model): ModelReply {
  const usage = addUsage(spentOn(outage), "failure" in reply ? spentOn(reply) : reply.usage);
  if (!("failure" in reply)) return { ...reply, usage };
  // The first model may come back, so the failure stays transient whatever is wrong with the second.
  const message = `${outage.failure.message} The fallback, ${spare.name}, failed too. ${reply.failure.message}`;
  const bills = [outage.billed, reply.billed];
  const billed = bills.find((it) => it === "unknown") ?? (bills.includes(undefined) ? undefined : "nothing");
  return { usage, failure: { ...outage.failure, message }, billed, rejectsTools: reply.rejectsTools };
}

function spentOn({ usage, billed }: Failed): Usage {
  if (billed === "nothing") return { ...NO_USAGE, calls: usage.calls };
  return billed === "unknown" ? { ...usage, costUsd: null } : usage;
}

/** A budget reads the price before it is known who will answer. */
function dearer(one: Price, other: Price): Price {
  const assumed = [one.assumed, other.assumed].filter(Boolean).join(" ");
  const above = Math.min(one.long?.above ?? Infinity, other.long?.above ?? Infinity);
  const long = above < Infinity && { above, ...dearerRates(one.long ?? one, other.long ?? other) };
  return { ...dearerRates(one, other), ...(long && { long }), ...(assumed && { assumed }) };
}

const dearerRates = (one: Rates, other: Rates): Rates => ({
  input: Math.max(one.input, other.input),
  output: Math.max(one.output, other.output),
});
