// How many requests of a poll count against GitHub's rate limit.
// The issues are dormant, so none is due for a look.
import { until } from "../test/support/gitea/until.ts";
import { deliverAll, eventOf } from "./server/load.ts";
import { type Rig, withServers } from "./server/rig.ts";

const DORMANT_MS = 3 * 86_400_000;

async function pollsOf(issues: number, { stage, serve }: Rig) {
  const repository = await stage.createRepository({ ".github/reeve.yml": "mode: shadow\n" });
  // They are dormant, so that the first poll does not take minutes. Listing them costs the same.
  stage.fake.world.clock.advance(-DORMANT_MS);
  const items = [];
  for (let count = 0; count < issues; count++) items.push(await repository.openIssue());
  stage.fake.world.clock.advance(DORMANT_MS);
  const { url, jobs, stop } = await serve([repository]);
  const sweep = async (looks: number) => {
    const [before, sweeps] = [stage.fake.requests.length, await jobs("sweep")];
    await deliverAll(url, [eventOf(repository.slug)]);
    await until("it has swept", async () => (await jobs("sweep")) > sweeps);
    await until("it has looked", async () => (await jobs("issue")) === looks);
    const sent = stage.fake.requests.slice(before);
    return { sent: sent.length, counted: sent.filter(({ status }) => status !== 304).length };
  };
  const unchanged = await sweep(0);
  await items[issues / 2]?.comment("It still happens.");
  const changed = await sweep(1);
  await stop();
  return { unchanged, changed };
}

export const poll = withServers(async function* (rig) {
  const [few, many] = [await pollsOf(100, rig), await pollsOf(1000, rig)];
  yield {
    name: "Counted requests, 1,000 open issues, none changed",
    value: many.unchanged.counted,
    baseline: ["sent", many.unchanged.sent],
    target: ["value", "at most", 0],
  };
  yield {
    name: "The same with one changed",
    value: many.changed.counted,
    baseline: ["at 100 issues", few.changed.counted],
    target: ["ratio", "at most", 1],
  };
});
