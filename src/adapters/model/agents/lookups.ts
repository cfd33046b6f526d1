import { z } from "zod";
import { parseJson } from "../../network/json.ts";
import type { ModelRequest, ToolUse } from "../port.ts";

const Lookup = z.object({ tool: z.string(), arguments: z.string() });
const Envelope = z.object({ lookups: z.array(Lookup), answer: z.json() });

/** For an agent whose own tools are off: it asks for Reeve's in its reply, and is run again with the results. */
export function offeringLookups({ system, answer, tools }: ModelRequest) {
  if (!tools?.mayCall) return { system, schema: answer.schema };
  const { specs } = tools.box;
  const lookup = strictObject({
    tool: { type: "string", enum: specs.map(({ name }) => name) },
    arguments: { type: "string", description: "One JSON object." },
  });
  const howTo = [
    'Your reply has two fields. To use tools, list the calls in "lookups" and set "answer" to null:',
    'you will be asked again, with the results. To answer, leave "lookups" empty and put the object in "answer".',
    `There is no other way to ${tools.box.canEdit ? "see or change" : "see"} the repository. The tools:\n${JSON.stringify(specs)}`,
  ];
  return {
    system: `${system}\n\n${howTo.join(" ")}`,
    schema: strictObject({
      lookups: { type: "array", items: lookup },
      answer: { anyOf: [answer.schema, { type: "null" }] },
    }),
  };
}

function strictObject(properties: Record<string, unknown>) {
  return { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
}

/** An answer that comes with lookups was given before their results, and does not count. */
export function readReply(text: string): { text: string; isProse?: boolean; toolUse?: ToolUse } {
  const json = parseJson(text);
  if (json === undefined) return { text, isProse: true };
  const envelope = Envelope.safeParse(json).data;
  if (!envelope) return { text };
  if (envelope.lookups.length === 0) return { text: JSON.stringify(envelope.answer) };
  const calls = envelope.lookups.map((it, index) => ({ id: `${index}`, name: it.tool, input: it.arguments }));
  return { text: "", toolUse: { calls } };
}
