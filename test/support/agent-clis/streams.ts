import type { Completion } from "../scripted-model/replies.ts";

export const TOKENS = { input: 1200, output: 80 };

const sse = (events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");

/** Anthropic's Messages API, which Claude Code speaks. */
function messages({ text, calls, ending }: Completion, serial: number) {
  const blocks = calls?.map(({ name, args }, index) => [
    { type: "tool_use", id: `toolu_${serial}_${index}`, name, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(args) },
  ]) ?? [
    [
      { type: "text", text: "" },
      { type: "text_delta", text },
    ],
  ];
  const stop_reason = calls
    ? "tool_use"
    : { stop: "end_turn", refusal: "refusal", length: "max_tokens" }[ending];
  const usage = { input_tokens: TOKENS.input, output_tokens: 0 };
  const message = { id: `msg_${serial}`, type: "message", role: "assistant", model: "claude-sonnet-5-5" };
  return sse([
    { type: "message_start", message: { ...message, content: [], usage } },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: TOKENS.output } },
    { type: "message_stop" },
  ]);
}

/** OpenAI's Responses API, which Codex speaks. A string as `args` calls a free-form tool. */
function responses({ text, calls, ending }: Completion, serial: number) {
  const items = calls?.map(({ name, args }, index) => ({
    name,
    call_id: `call_${serial}_${index}`,
    ...(typeof args === "string"
      ? { type: "custom_tool_call", input: args }
      : { type: "function_call", arguments: JSON.stringify(args) }),
  })) ?? [
    { type: "message", role: "assistant", id: `msg_${serial}`, content: [{ type: "output_text", text }] },
  ];
  const usage = {
    input_tokens: TOKENS.input,
    output_tokens: TOKENS.output,
    total_tokens: TOKENS.input + TOKENS.output,
  };
  const response = { id: `resp_${serial}`, usage };
  const reason = ending === "length" ? "max_output_tokens" : "content_filter";
  return sse([
    { type: "response.created", response },
    ...items.map((item) => ({ type: "response.output_item.done", item })),
    ending === "stop"
      ? { type: "response.completed", response }
      : { type: "response.incomplete", response: { ...response, incomplete_details: { reason } } },
  ]);
}

export const STREAMS = { "/v1/messages": messages, "/v1/responses": responses };
