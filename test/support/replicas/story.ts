import { createHash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type GitHubRepository, startGitHubStage } from "../github/stage.ts";
import { query, startPostgres } from "../postgres.ts";
import { approval, objection, startScriptedModel } from "../scripted-model.ts";
import { startTap, type Tapped } from "../tap.ts";
import { type Delivery, type Replica, spawnReplica } from "./replica.ts";

/** The story is given up when the forge has seen no write for this long. */
const PATIENCE_MS = 300_000;
const TOKENS = ["dummy-a", "dummy-b", "dummy-c"];

const POLICY = `
mode: autonomous
review: {quietSeconds: 0}
merge: {maxPerDay: 100000}
budget: {callsPerDay: 100000, callsPerAuthorPerDay: 100000}
`;

const ENDINGS = {
  sound: { state: "merged", verdict: "success" },
  flawed: { state: "open", verdict: "failure" },
  red: { state: "open", verdict: "success" },
};

type Pulls = Awaited<ReturnType<typeof openPulls>>;

const isComment = ({ method, path }: Tapped) => method === "POST" && /\/issues\/\d+\/comments$/.test(path);
const isMerge = ({ method, path, status }: Tapped) =>
  method === "PUT" && path.endsWith("/merge") && status === 200;

/**
 * Three replicas share `count` pull requests. CI passes again on each branch that they update.
 * Every delivery comes twice, in no order. One replica is killed
 * and PostgreSQL crashes, each at the worst time: the forge has acted, and Reeve has not yet heard so.
 */
export async function tellReplicaStory(count: number) {
  const [stage, model, postgres] = await Promise.all([
    startGitHubStage(),
    startScriptedModel(),
    startPostgres(),
  ]);
  const [tap, cwd] = [
    await startTap(stage.url, stage.answer),
    mkdtempSync(join(tmpdir(), "reeve-replicas-")),
  ];
  const replicas: Replica[] = [];
  try {
    const repository = await stage.createRepository({ ".github/reeve.yml": POLICY });
    const database = await postgres.createDatabase();
    const env = { ...repository.env(tap.url), ...model.env(), REEVE_STORE: database };
    model.always(({ prompt }) => {
      const path = /src\/flawed-\d+\.ts/.exec(prompt)?.[0];
      return path ? objection({ path }) : approval();
    });
    // All are for one account. They only tell the tap whose request it is.
    for (const token of TOKENS) {
      stage.fake.world.tokens.set(token, { user: stage.fake.world.user("reeve-bot") });
      replicas.push(await spawnReplica(repository.slug, { ...env, GITHUB_TOKEN: token }, cwd));
    }
    await Promise.all(replicas.map((replica) => replica.ready()));

    const pulls = await openPulls(repository, count);
    const deliveries = doubledAndShuffled(pulls.flatMap(deliveriesOf));
    const seen = { comments: 0, merges: 0, writers: new Set<number>(), whileDown: [] as number[] };
    let lastWriteAt = Date.now();
    tap.after = async (request, { authorization = "" }) => {
      if (!request.isWrite) return;
      const writer = TOKENS.findIndex((token) => authorization.endsWith(token));
      seen.writers.add(writer);
      lastWriteAt = Date.now();
      const updated = pulls.find(({ pull }) => request.path.endsWith(`/pulls/${pull.number}/update-branch`));
      if (updated) {
        await updated.pull.setCheck("ci", "success");
        void deliverAll(deliveriesOf(updated), replicas);
      }
      if (isComment(request) && ++seen.comments === Math.ceil(count / 3))
        await replicas[writer].end("SIGKILL");
      if (isMerge(request) && ++seen.merges === Math.ceil(count / 3)) {
        await postgres.restart(async () => {
          seen.whileDown = await Promise.all(replicas.map((replica) => replica.deliver(deliveries[0])));
        });
      }
    };
    const startedAt = Date.now();
    await deliverAll(deliveries, replicas);
    while (Date.now() - lastWriteAt < PATIENCE_MS) {
      if ((await isIdle(database)) && (await wrongAmong(pulls)).length === 0) break;
      await sleep(250);
    }
    const seconds = (Date.now() - startedAt) / 1000;
    const exits = await Promise.all(replicas.map((replica) => replica.end("SIGTERM")));
    const log = exits.map(({ stdout, stderr }) => stdout + stderr).join("");
    return {
      ...seen,
      seconds,
      log,
      wrong: await wrongAmong(pulls),
      sound: pulls.filter(({ kind }) => kind === "sound").length,
      deliveries: deliveries.length,
      requests: tap.requests.length,
      reviews: model.reviews.length,
      exits: exits.map(({ code, signal }) => signal ?? code).sort(),
      showsPassword: log.includes(postgres.password),
    };
  } finally {
    await Promise.all(replicas.map((replica) => replica.end("SIGKILL")));
    tap.stop();
    rmSync(cwd, { recursive: true, force: true });
    await Promise.all([postgres.stop(), model.stop(), stage.stop()]);
  }
}

/** Of every ten, one has a defect that the model finds, and one fails CI. */
async function openPulls(repository: GitHubRepository, count: number) {
  const pulls = [];
  for (let index = 0; index < count; index++) {
    const kind: keyof typeof ENDINGS = index % 10 === 3 ? "flawed" : index % 10 === 7 ? "red" : "sound";
    const files = { [`src/${kind}-${index}.ts`]: `export const width = ${index};\n` };
    const pull = await repository.openPull({ files, title: "Add a width" });
    await pull.setCheck("ci", kind === "red" ? "failure" : "success");
    pulls.push({ kind, pull });
  }
  return pulls;
}

function deliveriesOf({ pull }: Pulls[number]): Delivery[] {
  return [
    { event: "pull_request", payload: { action: "opened", pull_request: { number: pull.number } } },
    { event: "status", payload: { sha: pull.record.head.sha } },
  ];
}

/** The same disorder on every run. */
function doubledAndShuffled(deliveries: Delivery[]): Delivery[] {
  return [...deliveries, ...deliveries]
    .map((delivery, index) => ({ delivery, rank: createHash("sha256").update(String(index)).digest("hex") }))
    .sort((one, other) => one.rank.localeCompare(other.rank))
    .map(({ delivery }) => delivery);
}

/** As a load balancer would, it passes over a replica that does not answer. */
async function deliverAll(deliveries: Delivery[], replicas: Replica[]) {
  for (const [index, delivery] of deliveries.entries()) {
    const to = (turn: number) => replicas[turn % replicas.length].deliver(delivery);
    if ((await to(index)) === 0) await to(index + 1);
  }
}

async function isIdle(database: string) {
  const due = "SELECT 1 FROM reeve_queue.job WHERE name = 'running' OR start_after <= now() LIMIT 1";
  return (await query(database, due).catch(() => undefined))?.length === 0;
}

async function wrongAmong(pulls: Pulls) {
  const wrong = [];
  for (const { kind, pull } of pulls) {
    const { state, verdict, reeveComments } = await pull.view();
    const found = { state, verdict: verdict?.state, comments: reeveComments.length };
    const isRight = state === ENDINGS[kind].state && found.verdict === ENDINGS[kind].verdict;
    if (!isRight || found.comments !== 1) wrong.push({ number: pull.number, kind, ...found });
  }
  return wrong;
}
