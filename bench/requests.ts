// What one item costs the server: requests, processor time, tokens and stored bytes.
// It runs `reeve serve` as an App, and takes medians of 5 items. A pull request of two lines gets four
// looks: when it opens, when CI passes, and after Reeve's writes each time. An issue gets four, for triage
// and one more reply. A counted request is one that is not answered with 304. CPU includes reading /metrics
// once a look.
//
// docs/performance.md sizes 10,000 repositories from these figures. Each is taken to have webhooks and 5
// open pull requests, to merge 2 a day and to get 1 issue. With 288 sweeps, 240 routine looks and 24 checks
// for a rename, its day has about 3,400 requests (107 counted, 605 GraphQL), 21.5 s of CPU and 16 kB of new
// records. So:
//   - 3 cores on average. A process uses one, so that is 3 replicas, or 6 with room for peaks.
//   - 67 installations: GitHub allows each 900 reads a minute, and sweeps of 6 requests fall due together.
//   - 60 GB a year, as a floor: these reviews have no findings, and indexes are not counted.
import { setTimeout as sleep } from "node:timers/promises";
import { openSqliteStore } from "../src/adapters/store/sqlite.ts";
import { until } from "../test/support/gitea/until.ts";
import { converses } from "../test/support/issue-answers.ts";
import { CHARACTERS_PER_TOKEN } from "../test/support/review-cost.ts";
import { startScriptedModel } from "../test/support/scripted-model.ts";
import { type Figure, median } from "./figures.ts";
import { aFix, GUIDED } from "./items.ts";
import { deliverAll, eventOf } from "./server/load.ts";
import { type Rig, withServers } from "./server/rig.ts";

const ROUNDS = 5;
const QUIET_MS = 150;

async function storedBytes(path: string, part = ""): Promise<number> {
  const store = openSqliteStore(path);
  const { entries } = await store.list("", { limit: 10_000 });
  await store.close();
  return entries
    .filter(({ key }) => key.includes(part))
    .reduce((sum, { key, value }) => sum + Buffer.byteLength(key + JSON.stringify(value)), 0);
}

async function meterOn({ stage, serve }: Rig, model: Awaited<ReturnType<typeof startScriptedModel>>) {
  const { requests: log } = stage.fake;
  const repository = await stage.createRepository(GUIDED);
  const server = await serve([repository], { env: model.env() });
  const done = { pull: 0, issue: 0, sweep: await server.jobs("sweep") };

  /** Delivers an event, and waits for its job. Asking costs the server time, so it asks only once all is quiet. */
  async function tell(kind: "pull" | "issue" | "sweep", number?: number): Promise<void> {
    const earlier = done[kind];
    await deliverAll(server.url, [eventOf(repository.slug, number, kind === "issue" ? kind : undefined)]);
    await until("the job has ended", async () => {
      const before = log.length;
      await sleep(QUIET_MS);
      if (log.length > before) return false;
      done[kind] = await server.jobs(kind);
      return done[kind] > earlier;
    });
  }

  const totals = async () => ({
    sent: log.length,
    rest: log.filter(({ status, operation }) => status !== 304 && operation !== "graphql").length,
    graphql: log.filter(({ operation }) => operation === "graphql").length,
    writes: log.filter(({ isWrite }) => isWrite).length,
    ms: (await server.microseconds()) / 1000,
    tokens: model.requests.reduce((sum, { body }) => sum + body.length / CHARACTERS_PER_TOKEN, 0),
    bytes: await storedBytes(server.store),
    ledger: await storedBytes(server.store, "/spend/"),
  });

  /** The median of what each round adds. One more comes first, to create the labels and load the code. */
  async function costOf(story: (round: number) => Promise<void>) {
    const readings: Awaited<ReturnType<typeof totals>>[] = [];
    for (let round = 0; round <= ROUNDS; round++) {
      await story(round);
      readings.push(await totals());
    }
    return (what: keyof (typeof readings)[number]) =>
      Math.round(
        median(readings.slice(1).map((one, index) => one[what] - (readings[index]?.[what] ?? 0))) * 10,
      ) / 10;
  }
  return { repository, tell, costOf };
}

export const requests = withServers(async function* (rig): AsyncIterable<Figure> {
  const model = await startScriptedModel();
  try {
    const { repository, tell, costOf } = await meterOn(rig, model);
    const sweep = await costOf(() => tell("sweep"));

    const merged = await costOf(async (round) => {
      const pull = await aFix(repository, `widget${round}`);
      await pull.setCheck("ci", "pending");
      await tell("pull", pull.number);
      // Reeve's own writes come back as events.
      await tell("pull", pull.number);
      await pull.setCheck("ci", "success");
      await tell("pull", pull.number);
      await tell("pull", pull.number);
      if ((await pull.view()).state !== "merged") throw new Error("A pull request was not merged.");
    });

    const waiting = await aFix(repository, "waiting");
    await waiting.setCheck("ci", "failure");
    await tell("pull", waiting.number);
    const look = await costOf(() => tell("pull", waiting.number));

    model.always(converses);
    const answered = await costOf(async (round) => {
      const issue = await repository.openIssue({ title: `Widget ${round} overflows` });
      await tell("issue", issue.number);
      await tell("issue", issue.number);
      await issue.comment("It is version 2, and the widget still overflows when the window is narrow.");
      await tell("issue", issue.number);
      await tell("issue", issue.number);
      if ((await issue.view()).reeveComments.length !== 2)
        throw new Error("An issue was not answered twice.");
    });

    for (const [name, cost] of [
      ["Idle sweep", sweep],
      ["Routine look at a pull request", look],
      ["Merged pull request", merged],
      ["Answered issue", answered],
    ] as const) {
      const baseline: Figure["baseline"] = ["sent", cost("sent")];
      yield { name: `${name}: counted REST requests`, value: cost("rest"), baseline };
      if (cost("graphql")) yield { name: `${name}: GraphQL requests`, value: cost("graphql"), baseline };
      if (cost("writes")) yield { name: `${name}: writes`, value: cost("writes"), baseline };
      yield {
        name: `${name}: CPU`,
        value: cost("ms"),
        unit: "ms",
        baseline: cost === sweep ? undefined : ["idle sweep", sweep("ms")],
      };
      if (cost("bytes"))
        yield {
          name: `${name}: stored`,
          value: cost("bytes"),
          unit: "B",
          baseline: ["in the spend ledger", cost("ledger")],
        };
    }
    yield {
      name: "Answered issue: tokens sent",
      value: answered("tokens"),
      baseline: ["that two-line pull request", merged("tokens")],
    };
  } finally {
    await model.stop();
  }
});
