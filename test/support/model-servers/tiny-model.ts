import { repositoryTools } from "../../../src/adapters/model/repository-tools.ts";
import { REVIEW_INSTRUCTIONS } from "../../../src/review/model/prompt/instructions.ts";
import { createMask } from "../../../src/text/secrets.ts";
import { sourcesOf } from "../model-review.ts";
import { gguf, type Tensor } from "./gguf.ts";

export const SUMMARY = "A small change that does what it says.";
const TRAINED_CONTEXT = 65_536;

const CALL = ["<tool_call>", '\n{"name": "list_files", "arguments": {}}\n', "</tool_call>"];
const APPROVAL = JSON.stringify({
  summary: SUMMARY,
  scope: "in-scope",
  scopeReason: "There is no scope file.",
  tests: "not-needed",
  testsReason: "",
  malicious: false,
  findings: [],
  fixed: [],
});
const [TOOLS, RESULT, END] = ["<tools>", "<tool_response>", "</s>"];
const PHRASES = [...CALL, APPROVAL, TOOLS, RESULT];
const NEXT = [
  [CALL[0], CALL[1]],
  [CALL[1], CALL[2]],
  [CALL[2], END],
  [APPROVAL, END],
];

const WIDTH = 32;
/** What each place in a token's vector means. Those from `phrase` on say which phrase the token is. */
const PLACE = { always: 0, ordinary: 1, mayCall: 2, phrase: 3 };
const KIND = { normal: 1, unknown: 2, control: 3, phrase: 4, byte: 6 };

/** The words of the instructions and the tools, so that a prompt has about as many tokens as with a real vocabulary. */
function words(): string[] {
  const text = REVIEW_INSTRUCTIONS + JSON.stringify(repositoryTools(sourcesOf({}), createMask([])).specs);
  const whole = text.replaceAll(" ", "▁").match(/▁?[A-Za-z]+|[!-~]/g) ?? [];
  // The tokenizer joins two pieces at a time, so it needs every step on the way to a word.
  return [...new Set(whole.flatMap((word) => [...word].map((_, end) => word.slice(0, end + 1))))];
}

function matrix(rows: number, cells: [row: number, column: number, value: number][] = []): Tensor {
  const data = new Float32Array(rows * WIDTH);
  for (const [row, column, value] of cells) data[row * WIDTH + column] = value;
  return { shape: [WIDTH, rows], data };
}

/**
 * A one-layer Llama whose weights are set by hand, and whose tokens include whole phrases. If its prompt holds
 * `<tools>` and no `<tool_response>`, it calls `list_files`. Otherwise, or if a grammar forbids the call, it approves.
 */
export function tinyModel(): Buffer {
  const bytes = Array.from({ length: 256 }, (_, n) => `<0x${n.toString(16).toUpperCase().padStart(2, "0")}>`);
  const vocabulary = [
    ...["<unk>"].map((text) => ({ text, kind: KIND.unknown })),
    ...["<s>", END].map((text) => ({ text, kind: KIND.control })),
    ...bytes.map((text) => ({ text, kind: KIND.byte })),
    ...PHRASES.map((text) => ({ text, kind: KIND.phrase })),
    ...words().map((text) => ({ text, kind: KIND.normal })),
  ];
  const tokens = vocabulary.map(({ text }) => text);
  const id = (token: string) => tokens.indexOf(token);
  const placeOf = (token: string) =>
    PHRASES.includes(token) ? PLACE.phrase + PHRASES.indexOf(token) : PLACE.ordinary;
  const ones = { shape: [WIDTH], data: new Float32Array(WIDTH).fill(1) };
  // With a very large base, position does not turn the last places of a query or a key.
  const still = WIDTH - 1;

  return gguf(
    {
      "general.architecture": "llama",
      "general.file_type": 0,
      "llama.context_length": TRAINED_CONTEXT,
      "llama.embedding_length": WIDTH,
      "llama.feed_forward_length": WIDTH,
      "llama.block_count": 1,
      "llama.attention.head_count": 1,
      "llama.attention.head_count_kv": 1,
      "llama.attention.layer_norm_rms_epsilon": { float: 1e-5 },
      "llama.rope.freq_base": { float: 1e12 },
      "tokenizer.ggml.model": "llama",
      "tokenizer.ggml.tokens": tokens,
      "tokenizer.ggml.scores": Float32Array.from(tokens, (token) => token.length),
      "tokenizer.ggml.token_type": Int32Array.from(vocabulary, ({ kind }) => kind),
    },
    {
      "token_embd.weight": matrix(
        tokens.length,
        tokens.flatMap((token, row) => [
          [row, PLACE.always, 1],
          [row, placeOf(token), 1],
        ]),
      ),
      // Every token attends to a tool's result if there is one, or else to the list of tools, which sets `mayCall`.
      "blk.0.attn_norm.weight": ones,
      "blk.0.attn_q.weight": matrix(WIDTH, [[still, PLACE.always, 1]]),
      "blk.0.attn_k.weight": matrix(WIDTH, [
        [still, placeOf(TOOLS), 8],
        [still, placeOf(RESULT), 16],
      ]),
      "blk.0.attn_v.weight": matrix(WIDTH, [[0, placeOf(TOOLS), 1]]),
      "blk.0.attn_output.weight": matrix(WIDTH, [[PLACE.mayCall, 0, 1 / 4]]),
      "blk.0.ffn_norm.weight": ones,
      "blk.0.ffn_gate.weight": matrix(WIDTH),
      "blk.0.ffn_up.weight": matrix(WIDTH),
      "blk.0.ffn_down.weight": matrix(WIDTH),
      "output_norm.weight": ones,
      // To go on with what it began comes before a call, and a call before the approval.
      "output.weight": matrix(tokens.length, [
        ...NEXT.map(([last, next]) => [id(next), placeOf(last), 40]),
        [id(CALL[0]), PLACE.mayCall, 20],
        [id(APPROVAL), PLACE.always, 10],
      ]),
    },
  );
}
