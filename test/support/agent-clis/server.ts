import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { parseJson } from "../../../src/adapters/network/json.ts";
import { answerToProbe } from "../scripted-model/probes.ts";
import {
  answer,
  approval,
  type Completion,
  type Reply,
  toolCall,
  upholds,
} from "../scripted-model/replies.ts";
import { STREAMS } from "./streams.ts";

/** Sent as it is, where any other JSON answer is put in the form that the program asked for. */
export const verbatim = (reply: Completion) => ({ ...reply, isVerbatim: true });

/** How Codex, and Claude Code when it edits, ask for Reeve's tools. */
export const lookups = (...calls: [tool: string, args: unknown][]) =>
  answer({
    lookups: calls.map(([tool, args]) => ({ tool, arguments: JSON.stringify(args) })),
    answer: null,
  });

/**
 * A loopback endpoint for the real agent programs, for the length of one test.
 * It gives the replies in order and then repeats the last. It upholds every finding.
 */
export async function anAgentEndpoint(...replies: Reply[]) {
  const requests: ReturnType<typeof seen>[] = [];
  const next = () => (replies.length > 1 ? replies.shift() : replies[0]) ?? approval();

  const server = createServer(async (incoming, outgoing) => {
    const stream = STREAMS[incoming.url.split("?")[0]];
    if (!stream) return outgoing.writeHead(404).end();
    const request = seen(await text(incoming), incoming.headers);
    const serial = requests.push(request);
    const isRuling = JSON.stringify(request.schema).includes('"rulings"');
    const reply = answerToProbe(request) ?? (isRuling ? upholds()(request) : next());
    if (reply.kind === "stall") return request.hangUp.push(once(outgoing, "close"));
    if (reply.kind === "http") {
      const error = { type: "api_error", message: `Scripted fault for ${request.key}.` };
      return outgoing.writeHead(reply.status, reply.headers).end(JSON.stringify({ type: "error", error }));
    }
    outgoing
      .writeHead(200, { "content-type": "text/event-stream" })
      .end(stream(shaped(reply, request), serial));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`, requests };
}

function seen(body: string, headers) {
  const json = JSON.parse(body);
  const tools = [...(json.tools ?? []), ...(json.input ?? []).flatMap((item) => item.tools ?? [])];
  const answerTool = tools.find(({ name }) => name === "StructuredOutput");
  return {
    body,
    model: json.model,
    key: headers["x-api-key"] ?? headers.authorization?.replace("Bearer ", ""),
    prompt: stringsIn(json.messages ?? json.input).join("\n"),
    tools: tools.flatMap((tool) => tool.tools ?? tool).map(({ name, type }) => name ?? type),
    schema: answerTool?.input_schema ?? json.text?.format.schema ?? {},
    /** For a stalled request: settles when the program's connection is gone. */
    hangUp: [],
  };
}

const stringsIn = (value): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsIn);

function shaped(reply: Completion, { tools, schema }): Completion {
  const json = parseJson(reply.text);
  if (json === undefined || reply.ending !== "stop" || "isVerbatim" in reply) return reply;
  const whole = schema.properties.lookups && !json.lookups ? { lookups: [], answer: json } : json;
  return tools.includes("StructuredOutput") ? toolCall("StructuredOutput", whole) : answer(whole);
}
