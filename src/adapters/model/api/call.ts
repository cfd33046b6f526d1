import { argumentsOf } from "../json.ts";
import type { ModelRequest, ToolRound, ToolUse, Turn } from "../port.ts";
import type { Features } from "./concessions.ts";
import type { Dialect } from "./dialects.ts";
import type { CallOptions, ProviderOptions, SdkCall, SdkResult } from "./sdk.ts";

type Message = SdkCall["prompt"][number];
type Said = Extract<Message, { role: "assistant" }>["content"];

/** A reply as its provider wants it back: reasoning, signatures and calls, in their order. */
class Echo {
  readonly message: Message;

  constructor(message: Message) {
    this.message = message;
  }
}

export function callOf(request: ModelRequest, dialect: Dialect, features: Features): SdkCall {
  const { tools } = request;
  return {
    ...optionsOf(request, dialect, features),
    prompt: promptOf(request, dialect.cacheMark, features.hasSystemRole),
    responseFormat: formatOf(request, dialect, features),
    ...(tools && {
      tools: tools.box.specs.map(({ name, description, parameters }) => ({
        type: "function",
        name,
        description,
        inputSchema: parameters,
        // Most of Bedrock's models refuse this field.
        ...(dialect.isStrictByDefault && { strict: false }),
      })),
      toolChoice: { type: tools.mayCall || dialect.keepsToolChoice ? "auto" : "none" },
    }),
  };
}

function formatOf({ answer, tools }: ModelRequest, { schema }: Dialect, { format }: Features) {
  if (format === "none" || schema === "never" || (tools && schema === "without tools")) return undefined;
  return { type: "json" as const, ...(format === "schema" && answer) };
}

function optionsOf(request: ModelRequest, dialect: Dialect, features: Features): CallOptions {
  const { options = {} } = dialect;
  const { effort } = features;
  const limit =
    features.limit === "unsent" ? undefined : (request.maxOutputTokens ?? options.maxOutputTokens);
  const thinking = effort === "unsent" ? {} : dialect.thinking({ effort, limit });
  const providerOptions = merged(options.providerOptions, thinking.providerOptions);
  if (features.limit !== "max_completion_tokens")
    return { maxOutputTokens: thinking.maxOutputTokens ?? limit, providerOptions };
  return { providerOptions: merged(providerOptions, { endpoint: { max_completion_tokens: limit } }) };
}

function merged(first: ProviderOptions = {}, second: ProviderOptions = {}): ProviderOptions {
  const names = Object.keys({ ...first, ...second });
  return Object.fromEntries(names.map((name) => [name, { ...first[name], ...second[name] }]));
}

function promptOf(
  request: ModelRequest,
  cacheMark: ProviderOptions | undefined,
  hasSystemRole: boolean,
): Message[] {
  const { system, tools } = request;
  const all: ModelRequest["turns"] = hasSystemRole
    ? request.turns
    : [{ role: "user", text: system }, ...request.turns];
  // A mark needs a turn of its own, and the APIs that take marks join turns themselves.
  const turns = cacheMark ? all : alternating(all);
  const last = turns.length - 1;
  const marked = [
    turns.findLastIndex((turn) => turn.role !== "tools" && turn.isShared),
    // What the step before wrote to the cache is looked for only near a mark.
    turns[last]?.role === "tools" ? last - 1 : -1,
    // Writing costs extra, so the whole request is marked only if another may build on it.
    tools?.mayCall ? last : -1,
  ];
  const messages = turns.flatMap((turn, index) =>
    messagesOf(turn, marked.includes(index) ? cacheMark : undefined),
  );
  return hasSystemRole
    ? [{ role: "system", content: system, providerOptions: cacheMark }, ...messages]
    : messages;
}

/** Strict chat templates refuse two turns of one role in a row. */
function alternating(turns: ModelRequest["turns"]): ModelRequest["turns"] {
  const joined: ModelRequest["turns"] = [];
  for (const turn of turns) {
    const before = joined.at(-1);
    if (turn.role === "tools" || before?.role !== turn.role) joined.push(turn);
    else joined[joined.length - 1] = { role: turn.role, text: `${before.text}\n\n${turn.text}` };
  }
  return joined;
}

function messagesOf(turn: Turn | ToolRound, providerOptions: Message["providerOptions"]): Message[] {
  if (turn.role !== "tools") {
    return [{ role: turn.role, content: [{ type: "text", text: turn.text }], providerOptions }];
  }
  const { calls, results, echo } = turn;
  const said = calls.map(({ id, name, input }) => called(id, name, input));
  const content = calls.map(({ id, name }, index) => ({
    type: "tool-result" as const,
    toolCallId: id,
    toolName: name,
    output: { type: "text" as const, value: results[index] ?? "" },
  }));
  return [
    echo instanceof Echo ? echo.message : { role: "assistant", content: said },
    { role: "tool", content, providerOptions },
  ];
}

/** Providers refuse to be shown arguments that are no object, even their own. */
function called(toolCallId: string, toolName: string, input: string) {
  return { type: "tool-call" as const, toolCallId, toolName, input: argumentsOf(input) ?? {} };
}

/** Undefined when the reply calls no tool. */
export function toolUseOf({ content, response }: SdkResult, dialect: Dialect): ToolUse | undefined {
  const calls = content
    .filter((part) => part.type === "tool-call")
    .map(({ toolCallId, toolName, input }) => ({ id: toolCallId, name: toolName, input }));
  if (calls.length === 0) return undefined;

  const reasoning = dialect.reasoningIn?.(response?.body);
  const said = content.flatMap((part): Said => {
    const metadata = part.providerMetadata;
    const providerOptions = metadata && (dialect.echoed?.(metadata) ?? metadata);
    if (part.type === "tool-call") {
      return [{ ...called(part.toolCallId, part.toolName, part.input), providerOptions }];
    }
    if (part.type === "reasoning" && !reasoning)
      return [{ type: "reasoning", text: part.text, providerOptions }];
    return part.type === "text" && part.text.trim()
      ? [{ type: "text", text: part.text, providerOptions }]
      : [];
  });
  return { calls, echo: new Echo({ role: "assistant", content: said, providerOptions: reasoning }) };
}

/** OpenAI's commentary is what a model says on the way, even when it has the answer's shape. */
export function textOf({ content }: SdkResult): string {
  const isCommentary = (metadata: ProviderOptions = {}) =>
    Object.values(metadata).some(({ phase }) => phase === "commentary");
  return content
    .map((part) => (part.type === "text" && !isCommentary(part.providerMetadata) ? part.text : ""))
    .join("");
}
