import type { Completion } from "./replies.ts";

export const TOKENS = { input: 1000, output: 100 };

const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map((part) => part.text).join("\n");
const messageTexts = (messages) => messages.map((message) => textOf(message.content));
const openAiError = (status: number, message: string) => ({
  error: { message, type: status >= 500 ? "server_error" : "invalid_request_error", param: null, code: null },
});

const anthropic = {
  path: /^\/v1\/messages$/,
  texts: (body) => [textOf(body.system), ...messageTexts(body.messages)],
  schema: (body) => body.output_config?.format?.schema ?? body.tools?.[0]?.input_schema,
  error: (status: number, message: string) => ({
    type: "error",
    error: { type: status >= 500 ? "api_error" : "invalid_request_error", message },
  }),
  completion({ text, ending }: Completion, body) {
    // Models without structured output are given the schema as a tool that they must call.
    const callsTool = body.tools && ending === "stop" && text.startsWith("{");
    return {
      id: "msg_1",
      type: "message",
      role: "assistant",
      model: body.model,
      content: callsTool
        ? [{ type: "tool_use", id: "toolu_1", name: body.tools[0].name, input: JSON.parse(text) }]
        : [{ type: "text", text }],
      stop_reason: callsTool
        ? "tool_use"
        : { stop: "end_turn", refusal: "refusal", length: "max_tokens" }[ending],
      stop_sequence: null,
      usage: { input_tokens: TOKENS.input, output_tokens: TOKENS.output },
    };
  },
};

const openai = {
  path: /^\/v1\/responses$/,
  texts: (body) => messageTexts(body.input),
  schema: (body) => body.text?.format?.schema,
  error: openAiError,
  completion: ({ text, ending }: Completion, body) => ({
    id: "resp_1",
    object: "response",
    created_at: 1,
    model: body.model,
    status: ending === "length" ? "incomplete" : "completed",
    incomplete_details: ending === "length" ? { reason: "max_output_tokens" } : null,
    output: [
      {
        id: "msg_1",
        type: "message",
        role: "assistant",
        content: [
          ending === "refusal"
            ? { type: "refusal", refusal: text }
            : { type: "output_text", text, annotations: [] },
        ],
      },
    ],
    usage: { input_tokens: TOKENS.input, output_tokens: TOKENS.output },
  }),
};

const google = {
  path: /^\/v1\/models\/.+:generateContent$/,
  texts: (body) => [body.systemInstruction, ...body.contents].map((content) => textOf(content?.parts)),
  schema: (body) => body.generationConfig?.responseSchema ?? body.generationConfig?.responseJsonSchema,
  error: (code: number, message: string) => ({
    error: { code, message, status: code >= 500 ? "INTERNAL" : "INVALID_ARGUMENT" },
  }),
  completion: ({ text, ending }: Completion) => ({
    candidates: [
      ending === "refusal"
        ? { finishReason: "SAFETY" }
        : {
            content: { role: "model", parts: [{ text }] },
            finishReason: ending === "length" ? "MAX_TOKENS" : "STOP",
          },
    ],
    usageMetadata: { promptTokenCount: TOKENS.input, candidatesTokenCount: TOKENS.output },
  }),
};

const chatCompletions = {
  path: /^\/v1\/chat\/completions$/,
  texts: (body) => messageTexts(body.messages),
  schema: (body) => body.response_format?.json_schema?.schema,
  error: openAiError,
  completion: ({ text, ending }: Completion, body) => ({
    id: "chatcmpl-1",
    object: "chat.completion",
    created: 1,
    model: body.model,
    choices: [
      {
        index: 0,
        message:
          ending === "refusal"
            ? { role: "assistant", content: null, refusal: text }
            : { role: "assistant", content: text },
        finish_reason: ending === "length" ? "length" : "stop",
      },
    ],
    usage: { prompt_tokens: TOKENS.input, completion_tokens: TOKENS.output },
  }),
};

export const WIRE_FORMATS = { anthropic, openai, google, "openai-compatible": chatCompletions };
