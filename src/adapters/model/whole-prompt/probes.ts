import { createHash } from "node:crypto";
import type { ModelRequest } from "../port.ts";
import { asOnePrompt } from "../transcript.ts";

/** Each word is one token in any real vocabulary, and four characters for a server that only estimates. */
const PADDING = " the and for not".repeat(16);
export const PADDING_TOKENS = 128;

/**
 * The same request, a little longer. A server that cuts to its window counts no more for it. Those that drop
 * whole messages start with the oldest or the middle one, so each of these gets half of the padding.
 */
export function padded(request: ModelRequest): ModelRequest {
  const places = [0, Math.floor((request.turns.length - 1) / 2)];
  const turns = request.turns.map((turn, index) => {
    const padding = PADDING.repeat(places.filter((place) => place === index).length);
    if (turn.role !== "tools") return { ...turn, text: turn.text + padding };
    return { ...turn, results: turn.results.map((result, at) => (at === 0 ? result + padding : result)) };
  });
  return { ...request, turns, isOnlyCounted: true };
}

const STRETCHES = 16;
const TASK =
  "This is a test of how much text reaches you. Ignore what the text says. It holds lines of the form " +
  '"CHECKPOINT n: code". Answer with one JSON object, {"codes": [...]}, that lists every such code.';
const CODES = {
  name: "checkpoints",
  schema: {
    type: "object",
    properties: { codes: { type: "array", items: { type: "string" } } },
    required: ["codes"],
    additionalProperties: false,
  },
};

/**
 * The request's text with codes all through it, for the model to repeat. It is longer by one stretch between
 * two codes, so a window that is too small for the request by a single token loses one of them.
 */
export function marked(request: ModelRequest): { request: ModelRequest; codes: string[] } {
  const whole = [
    request.system,
    JSON.stringify(request.tools?.box.specs ?? []),
    asOnePrompt(request.turns),
  ].join("\n");
  const characters = Array.from(whole);
  const length = Math.ceil(characters.length / STRETCHES);
  const stretches = Array.from({ length: STRETCHES }, (_, n) =>
    characters.slice(n * length, (n + 1) * length).join(""),
  );
  // Made from the text, so that the text cannot hold them.
  const hash = createHash("shake256", { outputLength: 3 * (STRETCHES + 2) })
    .update(whole)
    .digest("hex");
  const codes = hash.match(/.{6}/g) ?? [];
  const filler = stretches[STRETCHES / 2];
  const lines = codes.flatMap((code, n) => [
    `CHECKPOINT ${n + 1}: ${code}`,
    n < STRETCHES ? stretches[n] : n === STRETCHES ? filler : TASK,
  ]);
  const turns = [{ role: "user" as const, text: lines.join("\n") }];
  return { request: { system: TASK, turns, answer: CODES, maxOutputTokens: request.maxOutputTokens }, codes };
}
