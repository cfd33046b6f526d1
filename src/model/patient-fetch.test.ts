import { once } from "node:events";
import { createServer } from "node:http";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { fetchWaiting } from "./patient-fetch.ts";

test("a call with a long time-out outlasts the silence at which Node gives up", async () => {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
  const waiting = [];
  const server = createServer((_request, response) => waiting.push(response)).listen(0, "127.0.0.1");
  onTestFinished(() => {
    setGlobalDispatcher(usual);
    server.close().closeAllConnections();
  });
  await once(server, "listening");
  const url = `http://127.0.0.1:${server.address().port}`;

  const patient = fetchWaiting(301)(url);
  await once(server, "request");
  await expect(fetchWaiting(300)(url)).rejects.toMatchObject({ cause: { code: "UND_ERR_HEADERS_TIMEOUT" } });
  waiting[0].end("late");
  expect(await (await patient).text()).toBe("late");
});
