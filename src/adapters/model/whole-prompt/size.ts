import type { ModelRequest } from "../port.ts";

/** `pieces` are words, numbers and runs of punctuation, which tokenizers split at before they merge. */
export type Size = { characters: number; bytes: number; pieces: number };

const PIECE = /[^\s\p{L}\p{N}]?[\p{L}\p{M}]+|\p{N}+|[^\s\p{L}\p{N}]+/gu;

function textsOf({ system, turns }: ModelRequest): string[] {
  return [system, ...turns.flatMap((turn) => (turn.role === "tools" ? turn.results : [turn.text]))];
}

export function sizeOf(request: ModelRequest): Size {
  const text = textsOf(request).join("\n");
  let pieces = 0;
  for (const _ of text.matchAll(PIECE)) pieces++;
  return { characters: text.length, bytes: Buffer.byteLength(text), pieces };
}

/** The fewest tokens that the whole text could be. It allows for dense tokenizers, and whitespace is free. */
export const fewestTokens = ({ characters, pieces }: Size) => Math.min(pieces * 0.8, characters / 7);

/** Context windows are mostly powers of two. Ollama cuts to half of one, plus a few tokens. */
export function isLikeAWindow(tokens: number): boolean {
  return tokens > 250 && Math.abs(tokens - 2 ** Math.round(Math.log2(tokens))) <= 8;
}

/** Some proxies and stand-ins put a fixed figure where they have no count. */
export const isPlaceholder = (tokens: number) => tokens <= 250 || (tokens < 2_000 && tokens % 100 === 0);
