import { argumentsOf } from "./json.ts";
import type { ModelRequest, ToolRound, ToolUse, Turn } from "./port.ts";
import type { Provider, SdkCall, SdkResult } from "./providers.ts";

type Message = SdkCall["prompt"][number];
type Said = Extract<Message, { role: "assistant" }>["content"];
type Content = SdkResult["content"];

/** Anthropic caches only up to such a mark. The others cache unasked, and their SDKs ignore it. */
const CACHE_UP_TO_HERE = { anthropic: { cacheControl: { type: "ephemeral" } } };

/** A reply as its provider wants it back: reasoning, signatures and calls, in their order. */
class Echo {
  readonly said: Said;

  constructor(said: Said) {
    this.said = said;
  }
}

export function callOf(request: ModelRequest, provider: Provider): SdkCall {
  const { answer, tools } = request;
  return {
    ...provider.callOptions,
    prompt: promptOf(request),
    responseFormat: { type: "json", name: answer.name, schema: answer.schema },
    ...(tools && {
      tools: tools.box.specs.map(({ name, description, parameters }) => ({
        type: "function",
        name,
        description,
        inputSchema: parameters,
        // OpenAI is strict unless told not to be, and then demands every optional argument.
        strict: false,
      })),
      toolChoice: { type: tools.mayCall ? "auto" : "none" },
    }),
  };
}

function promptOf({ system, turns, tools }: ModelRequest): Message[] {
  const lastShared = turns.findLastIndex((turn) => turn.role !== "tools" && turn.isShared);
  // Writing to the cache costs extra, so the whole request is marked only if another may build on it.
  const marked = [lastShared, tools?.mayCall ? turns.length - 1 : -1];
  return [
    { role: "system", content: system, providerOptions: CACHE_UP_TO_HERE },
    ...turns.flatMap((turn, index) =>
      messagesOf(turn, marked.includes(index) ? CACHE_UP_TO_HERE : undefined),
    ),
  ];
}

function messagesOf(turn: Turn | ToolRound, providerOptions: Message["providerOptions"]): Message[] {
  if (turn.role !== "tools") {
    return [{ role: turn.role, content: [{ type: "text", text: turn.text }], providerOptions }];
  }
  const { calls, results, echo } = turn;
  const said = echo instanceof Echo ? echo.said : calls.map(({ id, name, input }) => called(id, name, input));
  const content = calls.map(({ id, name }, index) => ({
    type: "tool-result" as const,
    toolCallId: id,
    toolName: name,
    output: { type: "text" as const, value: results[index] ?? "" },
  }));
  return [
    { role: "assistant", content: said },
    { role: "tool", content, providerOptions },
  ];
}

/** Providers refuse to be shown arguments that are no object, even their own. */
function called(toolCallId: string, toolName: string, input: string) {
  return { type: "tool-call" as const, toolCallId, toolName, input: argumentsOf(input) ?? {} };
}

/** Undefined when the reply calls no tool. */
export function toolUseOf(content: Content, provider: Provider): ToolUse | undefined {
  const calls = content
    .filter((part) => part.type === "tool-call")
    .map(({ toolCallId, toolName, input }) => ({ id: toolCallId, name: toolName, input }));
  if (calls.length === 0) return undefined;

  const said = content.flatMap((part): Said => {
    const metadata = part.providerMetadata;
    const providerOptions = metadata && (provider.echoed?.(metadata) ?? metadata);
    if (part.type === "tool-call") {
      return [{ ...called(part.toolCallId, part.toolName, part.input), providerOptions }];
    }
    if (part.type === "reasoning") return [{ type: "reasoning", text: part.text, providerOptions }];
    return part.type === "text" && part.text.trim()
      ? [{ type: "text", text: part.text, providerOptions }]
      : [];
  });
  return { calls, echo: new Echo(said) };
}
