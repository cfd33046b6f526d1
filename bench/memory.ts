// Whether the server's heap grows with events, and how much it grows with repositories.
// The heap is read after a full collection, and after 2,000 events to warm up.
import { until } from "../test/support/gitea/until.ts";
import { deliverAll, eventOf } from "./server/load.ts";
import type { Served } from "./server/process.ts";
import { withServers } from "./server/rig.ts";

const SHADOW = { ".github/reeve.yml": "mode: shadow\n" };
const REPOSITORIES = 100;
/** So that the heap which /metrics shows holds no garbage. */
const COLLECTING = {
  nodeFlags: ["--expose-gc", "--import", "data:text/javascript,setInterval(gc,500).unref()"],
};

async function heapMiB({ metric }: Served): Promise<number> {
  const collections = () => metric(/gc_duration_seconds_count{kind="major/);
  const before = await collections();
  await until("it has collected", async () => (await collections()) > before);
  return (await metric(/^nodejs_heap_size_used_bytes/)) / 2 ** 20;
}

export const memory = withServers(async function* ({ stage, serve }) {
  const repository = await stage.createRepository(SHADOW);
  const server = await serve([repository], COLLECTING);
  const withOne = await heapMiB(server);
  const pulls = [];
  for (const name of "abcde") pulls.push(await repository.openPull({ files: { [name]: "one\n" } }));
  const thousand = Array.from({ length: 200 }, () => pulls)
    .flat()
    .map(({ number }) => eventOf(repository.slug, number));
  const heapAfter = async (thousands: number) => {
    for (let count = 0; count < thousands; count++) {
      await deliverAll(server.url, thousand);
      await until(
        "it is idle",
        async () => (await server.metric(/queue_jobs{state="delayed/)) === pulls.length,
      );
    }
    return heapMiB(server);
  };
  const warm = await heapAfter(2);
  yield {
    name: "Heap after 10,000 events about 5 pull requests",
    value: await heapAfter(10),
    unit: "MiB",
    baseline: ["before", warm],
    target: ["ratio", "at most", 1.15],
  };
  await server.stop();

  const many = await Promise.all(Array.from({ length: REPOSITORIES }, () => stage.createRepository(SHADOW)));
  yield {
    name: `Heap with ${REPOSITORIES} repositories that have no open item`,
    value: await heapMiB(await serve(many, COLLECTING)),
    unit: "MiB",
    baseline: ["with one", withOne],
  };
});
