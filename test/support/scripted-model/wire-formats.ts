import type { Completion } from "./replies.ts";
import { anthropicEvents, asAwsEvents, bedrockEvents, googleEvents, openAiEvents } from "./streams.ts";

export const TOKENS = { input: 1000, output: 100 };

/** Stands for whatever a provider sends with its tool calls, and wants back with their results. */
export const SIGNATURE = "signed-reasoning";

type Served = Omit<Completion, "calls"> & {
  calls: { id: string; name: string; args: unknown }[];
  tokens: typeof TOKENS;
};

const partText = (part) =>
  part.text ?? part.functionResponse?.response.content ?? textOf((part.toolResult ?? part).content);
const textOf = (content) =>
  typeof content === "string" ? content : (content ?? []).map(partText).join("\n");
const messageTexts = (messages) => messages.map((message) => textOf(message.content ?? message.output));
const namesOf = (tools = []) => tools.map((tool) => (tool.function ?? tool).name);
const openAiTools = (body) => (body.tool_choice === "none" ? [] : namesOf(body.tools));
const jsonOf = (args) => (typeof args === "string" ? args : JSON.stringify(args));
/** Models without structured output are given the schema as a tool that they must call. */
const answerTool = (body) => body.tools?.find(({ name }) => name === "json");
const openAiError = (status: number, message: string) => ({
  error: { message, type: status >= 500 ? "server_error" : "invalid_request_error", param: null, code: null },
});

const anthropic = {
  path: /^\/v1\/(messages|claude.+:(streamR|r)awPredict)$/,
  events: anthropicEvents,
  objection({ thinking, tool_choice, max_tokens }) {
    if (thinking && thinking.type !== "disabled" && /any|tool/.test(tool_choice?.type))
      return "Thinking may not be enabled when tool_choice forces tool use.";
    if (thinking?.budget_tokens >= max_tokens)
      return "`max_tokens` must be greater than `thinking.budget_tokens`.";
  },
  texts: (body) => [textOf(body.system), ...messageTexts(body.messages)],
  schema: (body) => body.output_config?.format?.schema ?? answerTool(body)?.input_schema,
  tools: (body) =>
    body.tool_choice?.type === "none" ? [] : namesOf(body.tools).filter((name) => name !== "json"),
  error: (status: number, message: string) => ({
    type: "error",
    error: { type: status >= 500 ? "api_error" : "invalid_request_error", message },
  }),
  completion({ text, ending, calls, tokens, cache: { read = 0, written = 0 } = {} }: Served, body) {
    const answersByTool = answerTool(body) && ending === "stop" && text.startsWith("{");
    const uses = answersByTool ? [{ id: "toolu_1", name: "json", args: JSON.parse(text) }] : calls;
    const callsTool = uses.length > 0;
    return {
      id: "msg_1",
      type: "message",
      role: "assistant",
      model: body.model,
      content: callsTool
        ? [
            { type: "thinking", thinking: "", signature: SIGNATURE },
            ...uses.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args })),
          ]
        : [{ type: "text", text }],
      stop_reason: callsTool
        ? "tool_use"
        : { stop: "end_turn", refusal: "refusal", length: "max_tokens" }[ending],
      stop_sequence: null,
      usage: {
        input_tokens: tokens.input - read - written,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: written,
        output_tokens: tokens.output,
      },
    };
  },
};

const openAiCalls = (calls: Served["calls"]) => [
  { type: "reasoning", id: `rs_${calls[0].id}`, summary: [], encrypted_content: SIGNATURE },
  ...calls.map(({ id, name, args }) => ({
    type: "function_call",
    id: `fc_${id}`,
    call_id: id,
    name,
    arguments: jsonOf(args),
    status: "completed",
  })),
];

const openai = {
  path: /^(\/openai)?\/v1\/responses$/,
  events: openAiEvents,
  texts: (body) => messageTexts(body.input),
  schema: (body) => body.text?.format?.schema,
  tools: openAiTools,
  error: openAiError,
  completion: ({ text, ending, calls, tokens, cache }: Served, body) => ({
    id: "resp_1",
    object: "response",
    created_at: 1,
    model: body.model,
    status: ending === "length" ? "incomplete" : "completed",
    incomplete_details: ending === "length" ? { reason: "max_output_tokens" } : null,
    output:
      calls.length > 0
        ? openAiCalls(calls)
        : [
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
    usage: {
      input_tokens: tokens.input,
      input_tokens_details: { cached_tokens: cache?.read ?? 0 },
      output_tokens: tokens.output,
    },
  }),
};

const googleCalls = (calls: Served["calls"]) =>
  calls.map(({ name, args }, index) => ({
    functionCall: { name, args },
    ...(index === 0 && { thoughtSignature: SIGNATURE }),
  }));

const google = {
  path: /^\/v1\/models\/.+:(generateContent|streamGenerateContent\?alt=sse)$/,
  events: googleEvents,
  objection({ tools, generationConfig }, path) {
    if (path.includes("gemini-2") && tools && generationConfig.responseMimeType)
      return "Function calling with a response mime type: 'application/json' is unsupported";
  },
  texts: (body) => [body.systemInstruction, ...body.contents].map((content) => textOf(content?.parts)),
  schema: (body) => body.generationConfig?.responseSchema ?? body.generationConfig?.responseJsonSchema,
  tools: (body) =>
    body.toolConfig?.functionCallingConfig?.mode === "NONE"
      ? []
      : namesOf(body.tools?.[0]?.functionDeclarations),
  error: (code: number, message: string) => ({
    error: { code, message, status: code >= 500 ? "INTERNAL" : "INVALID_ARGUMENT" },
  }),
  completion: ({ text, ending, calls, tokens, cache }: Served) => ({
    candidates: [
      ending === "refusal"
        ? { finishReason: "SAFETY" }
        : {
            content: { role: "model", parts: calls.length > 0 ? googleCalls(calls) : [{ text }] },
            finishReason: ending === "length" ? "MAX_TOKENS" : "STOP",
          },
    ],
    usageMetadata: {
      promptTokenCount: tokens.input,
      cachedContentTokenCount: cache?.read,
      candidatesTokenCount: tokens.output,
    },
  }),
};

const chatCalls = (calls: Served["calls"]) => ({
  index: 0,
  message: {
    role: "assistant",
    content: null,
    tool_calls: calls.map(({ id, name, args }, index) => ({
      id,
      type: "function",
      function: { name, arguments: jsonOf(args) },
      ...(index === 0 && { extra_content: { google: { thought_signature: SIGNATURE } } }),
    })),
  },
  finish_reason: "tool_calls",
});

const chatCompletions = {
  path: /^\/v1\/chat\/completions$/,
  // As strict as the strictest servers and chat templates.
  objection({ messages, tools, response_format, stream }) {
    const follows = (before, role) =>
      messages.some((it, at) => it.role === role && messages[at - 1]?.role === before);
    if (follows("user", "user") || follows("assistant", "assistant") || follows("tool", "user"))
      return "Conversation roles must alternate user/assistant/user/assistant/...";
    if (tools && response_format) return "The grammar would leave no way to call a function.";
    if (stream) return "This fake sends chat completions whole.";
  },
  texts: (body) => messageTexts(body.messages),
  schema: (body) => body.response_format?.json_schema?.schema,
  tools: openAiTools,
  error: openAiError,
  completion: ({ text, ending, calls, tokens, cache }: Served, body) => ({
    id: "chatcmpl-1",
    object: "chat.completion",
    created: 1,
    model: body.model,
    choices: [
      calls.length > 0
        ? chatCalls(calls)
        : {
            index: 0,
            message:
              ending === "refusal"
                ? { role: "assistant", content: null, refusal: text }
                : { role: "assistant", content: text },
            finish_reason: ending === "length" ? "length" : "stop",
          },
    ],
    usage: {
      prompt_tokens: tokens.input,
      prompt_tokens_details: { cached_tokens: cache?.read ?? 0 },
      completion_tokens: tokens.output,
    },
  }),
};

const bedrock = {
  path: /^\/v1\/model\/[^/]+\/converse(-stream)?$/,
  events: bedrockEvents,
  stream: { type: "application/vnd.amazon.eventstream", encode: asAwsEvents },
  texts: (body) => [textOf(body.system), ...messageTexts(body.messages)],
  schema: () => undefined,
  tools: (body) => namesOf(body.toolConfig?.tools.map(({ toolSpec }) => toolSpec)),
  error: (_status: number, message: string) => ({ message }),
  objection({ messages, toolConfig }) {
    if (!toolConfig && messages.some(({ content }) => content.some((part) => part.toolUse)))
      return "The toolConfig field must be defined when using toolUse and toolResult content blocks.";
    if (toolConfig?.tools.some(({ toolSpec }) => "strict" in toolSpec))
      return "This model doesn't support the strict field. Remove strict and try again.";
  },
  completion: ({ text, ending, calls, tokens }: Served) => ({
    output: {
      message: {
        role: "assistant",
        content:
          calls.length > 0
            ? [
                { reasoningContent: { reasoningText: { text: "", signature: SIGNATURE } } },
                ...calls.map(({ id, name, args }) => ({ toolUse: { toolUseId: id, name, input: args } })),
              ]
            : [{ text }],
      },
    },
    stopReason:
      calls.length > 0
        ? "tool_use"
        : { stop: "end_turn", refusal: "content_filtered", length: "max_tokens" }[ending],
    usage: {
      inputTokens: tokens.input,
      outputTokens: tokens.output,
      totalTokens: tokens.input + tokens.output,
    },
  }),
};

export const WIRE_FORMATS = { anthropic, openai, google, "openai-compatible": chatCompletions, bedrock };
