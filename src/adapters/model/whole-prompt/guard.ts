import PQueue from "p-queue";
import { addUsage, type ModelFailure, type Usage } from "../../../domain/review.ts";
import { count } from "../../../text/words.ts";
import { lasting, TOO_LONG } from "../failures.ts";
import type { Model, ModelReply, ModelRequest } from "../port.ts";
import { marked, PADDING_TOKENS, padded } from "./probes.ts";
import { fewestTokens, isLikeAWindow, isPlaceholder, type Size, sizeOf } from "./size.ts";

/** A prompt as it was sent, and the server's count of it: 0 if there is none. */
type Sent = { request: ModelRequest; size: Size; tokens: number };
type Ask = Model["ask"];

/** In bytes. It fits 4,096 tokens, the smallest window that servers have by default. */
const SHORT = 14_000;
/** It fits 2,048 tokens, below which no window holds a review's instructions and an answer. */
const TINY = 7_000;
/** A little over the usual four. A prompt that seems to have more is worth a second look. */
const BYTES_PER_TOKEN = 4.1;
/** A server may be started again with another window. */
const TRUSTED_MS = 10 * 60_000;

const CURE =
  "Raise the server's context length (for Ollama, OLLAMA_CONTEXT_LENGTH), or lower `review.partSize` in the policy.";

/**
 * Many servers drop what does not fit their context, and answer as if they had read it. This fails such a call.
 * It cannot see a cut behind a proxy that reports its own count, in a TINY prompt with no count, or in a SHORT
 * one by a window of over 3,400 tokens that is no round number.
 * `addsOwnPrompt`: an agent's counts include text of its own, so only one that is plainly low says anything.
 */
export function refusingCutPrompts(model: Model, { addsOwnPrompt = false } = {}): Model {
  let fitted: (Omit<Sent, "request"> & { until: number })[] = [];
  const queue = new PQueue({ concurrency: 1 });

  /** One at a time, so that one check serves a panel's prompts. */
  function checkInTurn(sent: Sent, ask: Ask): Promise<ModelFailure | undefined> {
    return queue.add(async () => {
      fitted = fitted.filter(({ until }) => until > Date.now());
      if (!isConversation(sent) && fitted.some((known) => fitsWithin(sent, known))) return undefined;
      const failure = await check(sent, ask, !addsOwnPrompt);
      if (!failure) fitted.push({ size: sent.size, tokens: sent.tokens, until: Date.now() + TRUSTED_MS });
      return failure;
    });
  }

  async function ask(request: ModelRequest): Promise<ModelReply> {
    const reply = await model.ask(request);
    const sent = { request, size: sizeOf(request), tokens: reply.usage.inputTokens };
    let { usage } = reply;
    if (isLikeAWindow(sent.tokens) && sent.tokens < fewestTokens(sent.size))
      return refused(sent, usage, cut(sent));
    // The last call of a conversation holds all the earlier ones.
    const isLast = !("failure" in reply) && !(reply.toolUse && request.tools?.mayCall);
    if (!isLast || !isInDoubt(sent, addsOwnPrompt)) return reply;

    const failure = await checkInTurn(sent, async (probe) => {
      const probed = await model.ask(probe);
      usage = addUsage(usage, spentOn(probed));
      return probed;
    });
    return failure ? refused(sent, usage, failure) : { ...reply, usage };
  }
  return { ...model, ask };
}

/**
 * Ollama makes room for a tool's result by dropping earlier messages whole, the diff first. The count is then
 * below the window and looks like any other.
 */
const isConversation = ({ request }: Sent) => request.turns.some(({ role }) => role !== "user");

/** What tools have added may be all that is too much. */
function refused(sent: Sent, usage: Usage, failure: ModelFailure): ModelReply {
  return { usage, failure, ...(isConversation(sent) && !failure.transient && { rejectsTools: true }) };
}

function isInDoubt(sent: Sent, addsOwnPrompt: boolean): boolean {
  const { size, tokens } = sent;
  // A token holds a byte at least, so a window of this size had room.
  if (tokens >= size.bytes) return false;
  if (isLikeAWindow(tokens)) return true;
  if (tokens === 0) return size.bytes > (addsOwnPrompt ? SHORT : TINY);
  const isLong = size.bytes > SHORT;
  if (isPlaceholder(tokens)) return isLong;
  if (addsOwnPrompt) return tokens < fewestTokens(size);
  const isLow = tokens < size.bytes / BYTES_PER_TOKEN;
  const isRound = tokens % 500 === 0 || tokens % 256 === 0;
  return isLong || isLow || isRound || (isConversation(sent) && size.bytes > TINY);
}

/** No larger than a prompt that arrived whole, and counted at the same rate. */
function fitsWithin({ size, tokens }: Sent, known: Omit<Sent, "request">): boolean {
  const isNoLarger =
    size.bytes <= known.size.bytes + PADDING_TOKENS &&
    size.pieces <= known.size.pieces + PADDING_TOKENS / 2 &&
    tokens <= known.tokens + PADDING_TOKENS / 2;
  const isSameRate = tokens / size.characters >= (0.95 * known.tokens) / known.size.characters;
  return isNoLarger && isSameRate && !isLikeAWindow(tokens);
}

/** The server's counts are asked first, since they need no skill of the model's. */
async function check(sent: Sent, ask: Ask, canCompare: boolean): Promise<ModelFailure | undefined> {
  if (canCompare && sent.tokens >= fewestTokens(sent.size)) {
    const reply = await ask(padded(sent.request));
    const tokens = reply.usage.inputTokens;
    const growth = tokens - sent.tokens;
    if (isTooLong(reply) || countsAllPadding(sent, growth)) return undefined;
    if ("failure" in reply && tokens === 0) return unchecked(reply.failure);
    // Codes cannot overrule this: their text lacks the model's replayed reasoning, so it may fit where this did not.
    const lostPadding =
      isConversation(sent) && !isPlaceholder(tokens) && [0, PADDING_TOKENS / 2].includes(growth);
    if (lostPadding || isLikeAWindow(sent.tokens) || isLikeAWindow(tokens)) return cut(sent);
  }
  const { request, codes } = marked(sent.request);
  const reply = await ask(request);
  if ("failure" in reply && (reply.failure.transient || isRefusedOutright(reply)))
    return unchecked(reply.failure);
  const repeated = "text" in reply ? codes.filter((code) => reply.text.includes(code)) : [];
  // Any window holds some codes of a short prompt. What answers with none is a stand-in, and shows no cut.
  const isStandIn = sent.tokens === 0 && sent.size.bytes <= SHORT && "text" in reply && repeated.length === 0;
  if (isStandIn || repeated.length === codes.length) return undefined;
  return unconfirmed(sent, repeated.length, codes.length);
}

/** A server that dropped one of the two padded messages counts half of it. */
function countsAllPadding({ size, tokens }: Sent, growth: number): boolean {
  // One that only estimates counts the padding at its own rate for characters.
  const estimated = PADDING_TOKENS * Math.max(1, (4 * tokens) / size.characters);
  return Math.abs(growth - PADDING_TOKENS) <= 8 || growth >= 0.6 * estimated;
}

const isRefusedOutright = (reply: ModelReply) => "failure" in reply && reply.billed === "nothing";

/** A server that turns a long prompt down does not cut it. */
const isTooLong = (reply: ModelReply) =>
  "failure" in reply && reply.failure.kind === "rejected" && TOO_LONG.test(reply.failure.message);

const spentOn = (reply: ModelReply): Usage =>
  isRefusedOutright(reply) ? { ...reply.usage, costUsd: 0 } : reply.usage;

const counted = ({ size, tokens }: Sent) =>
  `${tokens > 0 ? count(tokens, "token") : "no tokens"} for a prompt of ${count(size.characters, "character")}`;

function cut(sent: Sent): ModelFailure {
  return lasting(
    "rejected",
    `The prompt does not fit the model's context: its server reported ${counted(sent)}, and drops what is over. ${CURE}`,
  );
}

function unconfirmed(sent: Sent, repeated: number, all: number): ModelFailure {
  const facts = `Its server reported ${counted(sent)}, and the model repeated ${repeated} of ${all} codes that were spread over the same text.`;
  const other =
    "If the context is large enough, use a server that reports true token counts, or a stronger model.";
  return lasting("rejected", `The model may not have read the whole prompt. ${facts} ${CURE} ${other}`);
}

function unchecked(failure: ModelFailure): ModelFailure {
  return { ...failure, message: `Reeve could not check that the whole prompt was read. ${failure.message}` };
}
