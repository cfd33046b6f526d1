// How fast deliveries are verified and queued. It installs Probot from the npm registry, into a temporary folder.
// The delivery is GitHub's published example of a pull request, signed, on 16 connections: medians of 41
// rounds of 1,000, taken in turns. Probot's handler is empty, while Reeve also validates, counts and queues.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Figure, median } from "./figures.ts";
import { aFolder } from "./scratch.ts";
import { deliverAll, eventOf, SECRET } from "./server/load.ts";
import { start } from "./server/process.ts";
import { withServers } from "./server/rig.ts";

const WARM_UPS = 4;
const ROUNDS = 41;
const EVENTS_A_ROUND = 1000;

const PROBOT_APP = `
import { createServer } from "node:http";
import { createNodeMiddleware, Probot } from "probot";
const probot = new Probot({ githubToken: "dummy", secret: process.env.SECRET, logLevel: "error" });
const middleware = await createNodeMiddleware((app) => app.on("pull_request", () => {}), { probot, webhooksPath: "/webhook" });
const server = createServer(middleware).listen(0, "127.0.0.1", () =>
  console.log(JSON.stringify({ url: "http://127.0.0.1:" + server.address().port })));
`;

function startProbot() {
  const folder = aFolder();
  writeFileSync(join(folder, "package.json"), "{}");
  writeFileSync(join(folder, "app.mjs"), PROBOT_APP);
  execFileSync("npm", ["install", "--ignore-scripts", "--silent", "probot@14"], { cwd: folder });
  return start(["app.mjs"], folder, { SECRET });
}

export const webhooks = withServers(async function* ({ stage, serve, keep }): AsyncIterable<Figure> {
  const repository = await stage.createRepository({ ".github/reeve.yml": "mode: shadow\n" });
  const withRounds = <T>(served: T) => ({ ...served, rates: [] as number[], costs: [] as number[] });
  const probot = withRounds(keep(await startProbot()));
  const reeve = withRounds(await serve([repository]));
  // The forge never answers, so that the jobs stay queued and only the intake is timed.
  stage.fake.intercept("*", () => new Promise(() => {}), Number.POSITIVE_INFINITY);
  for (let round = 0; round < WARM_UPS + ROUNDS; round++) {
    const events = Array.from({ length: EVENTS_A_ROUND }, (_, n) =>
      eventOf(repository.slug, round * EVENTS_A_ROUND + n + 1),
    );
    for (const { url, microseconds, rates, costs } of round % 2 ? [reeve, probot] : [probot, reeve]) {
      const before = await microseconds();
      rates.push(await deliverAll(url, events));
      costs.push(((await microseconds()) - before) / events.length);
    }
  }
  const queued = await reeve.metric(/deliveries_total{result="queued/);
  if (queued !== (WARM_UPS + ROUNDS) * EVENTS_A_ROUND) throw new Error(`Only ${queued} were queued.`);

  const warm = (rounds: number[]) => median(rounds.slice(WARM_UPS));
  yield {
    name: `Deliveries of ${Math.round(eventOf(repository.slug, 1).body.length / 1000)} KB verified and queued`,
    value: warm(reeve.rates),
    unit: "a second",
    baseline: ["Probot", warm(probot.rates)],
    target: ["ratio", "over", 0.75],
  };
  yield {
    name: "CPU for each",
    value: warm(reeve.costs),
    unit: "µs",
    baseline: ["Probot", warm(probot.costs)],
    target: ["ratio", "at most", 1.3],
  };
});
