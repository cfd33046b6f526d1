import { EventStreamCodec } from "@smithy/eventstream-codec";

/** Each turns a provider's whole reply into the events that it would stream for it. */

const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

export const asServerSentEvents = (events: object[]) =>
  events.map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);

function anthropicBlock(block) {
  if (block.type === "text")
    return [{ ...block, text: "" }, ...halves(block.text).map((text) => ({ type: "text_delta", text }))];
  if (block.type === "thinking") {
    const signed = { type: "signature_delta", signature: block.signature };
    return [{ type: "thinking", thinking: "" }, { type: "thinking_delta", thinking: block.thinking }, signed];
  }
  const pieces = halves(JSON.stringify(block.input));
  return [
    { ...block, input: {} },
    ...pieces.map((partial_json) => ({ type: "input_json_delta", partial_json })),
  ];
}

export function anthropicEvents({ content, stop_reason, usage, ...message }) {
  const blocks = content
    .map(anthropicBlock)
    .flatMap(([content_block, ...deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]);
  return [
    { type: "message_start", message: { ...message, content: [], usage: { ...usage, output_tokens: 1 } } },
    { type: "ping" },
    ...blocks,
    { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: usage.output_tokens } },
    { type: "message_stop" },
  ];
}

export function openAiEvents(response) {
  const items = response.output.flatMap((item, output_index) => {
    const at = { item_id: item.id, output_index, content_index: 0 };
    const deltas = (item.content ?? []).flatMap((part) =>
      halves(part.text ?? part.refusal).map((delta) => ({
        type: `response.${part.type}.delta`,
        ...at,
        delta,
      })),
    );
    // Reasoning is signed only once it is done.
    const begun = { ...item, content: [], arguments: "", encrypted_content: undefined };
    return [
      { type: "response.output_item.added", output_index, item: begun },
      ...deltas,
      { type: "response.output_item.done", output_index, item },
    ];
  });
  return [
    { type: "response.created", response: { ...response, status: "in_progress", output: [], usage: null } },
    ...items,
    { type: response.status === "incomplete" ? "response.incomplete" : "response.completed", response },
  ].map((event, sequence_number) => ({ ...event, sequence_number }));
}

export function googleEvents({ candidates, ...rest }) {
  const [{ content, ...ending } = {}] = candidates ?? [];
  const parts = (content?.parts ?? []).flatMap((part) =>
    part.text ? halves(part.text).map((text) => ({ text })) : [part],
  );
  const thought = { text: "Weighing it up.", thought: true };
  // Only the last event has the whole count.
  const usageMetadata = { promptTokenCount: rest.usageMetadata?.promptTokenCount };
  return [
    ...[thought, ...parts].map((part) => ({
      candidates: [{ content: { role: "model", parts: [part] } }],
      usageMetadata,
    })),
    { ...rest, candidates: candidates && [ending] },
  ];
}

function bedrockBlock({ text, toolUse, reasoningContent }, contentBlockIndex) {
  const delta = (delta) => ({ contentBlockDelta: { contentBlockIndex, delta } });
  const stop = { contentBlockStop: { contentBlockIndex } };
  if (reasoningContent)
    return [delta({ reasoningContent: { signature: reasoningContent.reasoningText.signature } }), stop];
  if (!toolUse) return [...halves(text).map((text) => delta({ text })), stop];
  const { input, ...named } = toolUse;
  return [
    { contentBlockStart: { contentBlockIndex, start: { toolUse: named } } },
    ...halves(JSON.stringify(input)).map((input) => delta({ toolUse: { input } })),
    stop,
  ];
}

export const bedrockEvents = ({ output, stopReason, usage }) => [
  { messageStart: { role: "assistant" } },
  ...output.message.content.flatMap(bedrockBlock),
  { messageStop: { stopReason } },
  { metadata: { usage } },
];

const codec = new EventStreamCodec(
  (bytes) => Buffer.from(bytes).toString(),
  (text) => Buffer.from(text),
);

export const asAwsEvents = (events: object[]) =>
  events.flatMap(Object.entries).map(([name, body]) => {
    const kind = name.endsWith("Exception") ? "exception" : "event";
    const headers = {
      ":message-type": { type: "string", value: kind },
      [`:${kind}-type`]: { type: "string", value: name },
    };
    return codec.encode({ headers, body: Buffer.from(JSON.stringify(body)) });
  });
