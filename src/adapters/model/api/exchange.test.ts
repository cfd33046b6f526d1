import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Exchange } from "./exchange.ts";

beforeEach(() => vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] }));
afterEach(() => vi.useRealTimers());

/** A stream that sends a keep-alive comment after each of these pauses, and then nothing. */
async function faultAfter(pauses, isStreamed) {
  const { readable, writable } = new TransformStream();
  const fetch = async () => new Response(readable, { headers: { "content-type": "text/event-stream" } });
  const exchange = new Exchange({ fetch, timeoutSeconds: 900, isStreamed, onReply() {} });
  const [writer, reader] = [writable.getWriter(), (await exchange.fetch("")).body.getReader()];
  for (const seconds of pauses) {
    await vi.advanceTimersByTimeAsync(seconds * 1000);
    if (exchange.signal.aborted) break;
    await Promise.all([writer.write(Buffer.from(":\n\n")), reader.read()]);
  }
  exchange.end();
  return exchange.fault && `${exchange.fault.failure.message} Billed: ${exchange.fault.billed}`;
}

test.each([
  [[299, 299, 299], true, undefined],
  [[1, 301], true, /sent nothing for 300 s.*unknown/],
  [[299, 299, 299, 299], true, /no answer in 900 s.*REEVE_MODEL_TIMEOUT.*unknown/],
  [[899], false, undefined],
])("pauses of %j s, streamed: %j: %s", async (pauses, isStreamed, fault) => {
  const said = await faultAfter(pauses, isStreamed);
  expect(said).toEqual(fault && expect.stringMatching(fault));
});
