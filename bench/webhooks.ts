// Measures `reeve serve`, and exits with 1 if a limit is missed. It installs Probot into a temporary folder.
// Usage: npm run bench:webhooks [-- path of reeve.js [speed | memory | poll]]
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { until } from "../test/support/gitea/until.ts";
import { startGitHubStage } from "../test/support/github/stage.ts";
import { deliverAll, eventOf, SECRET } from "./webhooks/load.ts";
import { type Served, start } from "./webhooks/process.ts";

const BINARY = resolve(process.argv[2] ?? "dist/reeve.js");
const ROUNDS = 5;
const EVENTS_A_ROUND = 2000;
const MOST_GROWTH_MB = 5;

const PROBOT_APP = `
import { createServer } from "node:http";
import { createNodeMiddleware, Probot } from "probot";
const probot = new Probot({ githubToken: "dummy", secret: process.env.SECRET, logLevel: "error" });
const middleware = await createNodeMiddleware((app) => app.on("pull_request", () => {}), { probot, webhooksPath: "/webhook" });
const server = createServer(middleware).listen(0, "127.0.0.1", () =>
  console.log(JSON.stringify({ url: "http://127.0.0.1:" + server.address().port })));
`;

/** So that the heap which /metrics shows holds no garbage. */
const COLLECTOR = ["--expose-gc", "--import", "data:text/javascript,setInterval(gc,500).unref()"];

const folder = mkdtempSync(join(tmpdir(), "reeve-bench-"));
const stage = await startGitHubStage();
const running: Served[] = [];

function report(holds: boolean, line: string) {
  console.log(`${holds ? "ok    " : "MISSED"} ${line}`);
  if (!holds) process.exitCode = 1;
}

/** A server on a new repository with that many open issues, once its first sweep has ended. */
async function serving(issues: number, nodeFlags: string[] = []) {
  const repository = await stage.createRepository({ ".github/reeve.yml": "mode: shadow\n" });
  // They are dormant, so that the first poll does not take minutes. Listing them costs the same.
  stage.fake.world.clock.advance(-3 * 86_400_000);
  const items = [];
  for (let count = 0; count < issues; count++) items.push(await repository.openIssue());
  stage.fake.world.clock.advance(3 * 86_400_000);
  const served = await start(
    [...nodeFlags, BINARY, "serve", repository.slug, "--port", "0", "--interval", "86400"],
    folder,
    {
      ...repository.env(),
      REEVE_WEBHOOK_SECRET: SECRET,
      REEVE_STORE: join(folder, `${repository.record.id}.db`),
    },
  );
  running.push(served);
  await until("it has swept", async () => (await served.metric(/_count{kind="sweep",result="done/)) > 0);
  return { ...served, repository, items };
}

async function speed() {
  writeFileSync(join(folder, "package.json"), "{}");
  writeFileSync(join(folder, "app.mjs"), PROBOT_APP);
  execFileSync("npm", ["install", "--ignore-scripts", "--silent", "probot@14"], { cwd: folder });
  const probot = await start(["app.mjs"], folder, { SECRET });
  running.push(probot);
  const reeve = await serving(0);
  // The forge never answers, so that the jobs stay queued and only the intake is timed.
  const { promise, resolve: release } = held();
  stage.fake.intercept("*", (proceed) => promise.then(proceed), Number.POSITIVE_INFINITY);
  const rates: [number[], number[]] = [[], []];
  const costs: [number[], number[]] = [[], []];
  for (let round = 0; round <= ROUNDS; round++) {
    const events = Array.from({ length: EVENTS_A_ROUND }, (_, n) =>
      eventOf(reeve.repository.slug, round * EVENTS_A_ROUND + n + 1),
    );
    for (const [index, { url, microseconds }] of [reeve, probot].entries()) {
      const before = await microseconds();
      rates[index]?.push(await deliverAll(url, events));
      costs[index]?.push(((await microseconds()) - before) / events.length);
    }
  }
  await Promise.all([reeve.stop(), probot.stop()]);
  release();
  // The first round only warms up.
  const [ours = [], theirs = [], ourCost = [], theirCost = []] = [...rates, ...costs].map((all) =>
    all
      .slice(1)
      .map(Math.round)
      .sort((a, b) => a - b),
  );
  const median = (all: number[]) => all[ROUNDS >> 1] ?? 0;
  const shown = (all: number[]) => `${median(all)} (${all[0]} to ${all.at(-1)})`;
  report(median(ours) > median(theirs), `deliveries a second: Reeve ${shown(ours)}, Probot ${shown(theirs)}`);
  report(
    median(ourCost) < median(theirCost),
    `microseconds of CPU a delivery: Reeve ${shown(ourCost)}, Probot ${shown(theirCost)}`,
  );
}

function held() {
  let resolve = () => {};
  const promise = new Promise<void>((done) => {
    resolve = done;
  });
  return { promise, resolve };
}

async function memory() {
  const { repository, url, metric, stop } = await serving(0, COLLECTOR);
  const pulls = [];
  for (const name of "abcde") pulls.push(await repository.openPull({ files: { [name]: "one\n" } }));
  const events = Array.from({ length: 200 }, () => pulls).flatMap((all) =>
    all.map(({ number }) => eventOf(repository.slug, number)),
  );
  const heaps: number[] = [];
  // The first two thousand only warm up.
  for (let thousand = -1; thousand <= 10; thousand++) {
    await deliverAll(url, events);
    await until("it is idle", async () => (await metric(/queue_jobs{state="delayed/)) === pulls.length);
    const collections = await metric(/gc_duration_seconds_count{kind="major/);
    await until(
      "it has collected",
      async () => (await metric(/gc_duration_seconds_count{kind="major/)) > collections,
    );
    if (thousand >= 0) heaps.push((await metric(/^nodejs_heap_size_used_bytes/)) / 2 ** 20);
  }
  const looks = await metric(/_count{kind="pull",result="done/);
  await stop();
  const shown = heaps.map((heap) => heap.toFixed(1)).join(" ");
  report(
    (heaps.at(-1) ?? 0) - (heaps[0] ?? 0) < MOST_GROWTH_MB,
    `heap in MB at each 1,000 events (${looks} looks): ${shown}`,
  );
}

/** The requests that count against the rate limit: with nothing changed, and with one new comment. */
async function pollCost(issues: number) {
  const { repository, items, url, metric, stop } = await serving(issues);
  const sweep = async (looks: number) => {
    const [before, sweeps] = [stage.fake.requests.length, await metric(/_count{kind="sweep/)];
    await deliverAll(url, [eventOf(repository.slug)]);
    await until("it has swept", async () => (await metric(/_count{kind="sweep/)) > sweeps);
    await until("it has looked", async () => (await metric(/_count{kind="issue/)) === looks);
    return stage.fake.requests.slice(before).filter(({ status }) => status !== 304).length;
  };
  const unchanged = await sweep(0);
  await items[issues / 2]?.comment("It still happens.");
  const changed = await sweep(1);
  await stop();
  return { unchanged, changed };
}

async function poll() {
  const [few, many] = [await pollCost(100), await pollCost(1000)];
  report(
    few.unchanged + many.unchanged === 0,
    `an unchanged poll spends ${few.unchanged} at 100 items, ${many.unchanged} at 1,000`,
  );
  report(
    few.changed === many.changed,
    `with one changed: ${few.changed} at 100 items, ${many.changed} at 1,000`,
  );
}

try {
  for (const part of [poll, memory, speed]) if ((process.argv[3] ?? part.name) === part.name) await part();
} finally {
  await Promise.all(running.map((served) => served.stop()));
  await stage.stop();
  rmSync(folder, { recursive: true });
}
