import pg from "pg";
import PgBoss from "pg-boss";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { openPgBossQueue } from "../../src/adapters/queue/pg-boss.ts";
import { type Job, keyOf } from "../../src/adapters/queue/port.ts";
import { ServiceError } from "../../src/domain/errors.ts";
import { until } from "../support/gitea/until.ts";
import { type PostgresServer, query, startPostgres } from "../support/postgres.ts";

const HOUR = 3_600_000;

let server: PostgresServer;
beforeAll(async () => {
  server = await startPostgres();
});
afterAll(() => server?.stop());

const pull = (number: number, name = "widgets"): Job => ({
  repository: { site: "https://forge.example", owner: "acme", name },
  subject: { kind: "pull", number },
});

/** Replicas that start at once on a new database. Their handlers stay in a job until it is released. */
async function replicas(count: number, leaseSeconds?: number) {
  const url = await server.createDatabase();
  const queues = await Promise.all(
    Array.from({ length: count }, () => openPgBossQueue(url, { leaseSeconds })),
  );
  const runs = [];
  const hold = (job) => new Promise((release) => runs.push({ job, release }));
  onTestFinished(async () => {
    const stopping = Promise.all(queues.map((queue) => queue.stop()));
    for (const { release } of runs) release();
    await stopping;
  });
  const started = (wanted: number) => until(`${wanted} jobs have started`, () => runs.length >= wanted);
  return { url, queues, runs, hold, started };
}

async function withBoss(url: string, work: (boss: PgBoss) => Promise<unknown>) {
  const boss = await new PgBoss({ connectionString: url, schema: "reeve_queue", schedule: false }).start();
  await work(boss).finally(() => boss.stop());
}

test("what 0.1.0 left running or waiting is run, and what it delayed holds nothing back", async () => {
  const url = await server.createDatabase();
  await withBoss(url, async (boss) => {
    await boss.createQueue("looks", { policy: "stately" });
    const send = (job: Job, startAfter = 0) =>
      boss.send("looks", job, { singletonKey: keyOf(job), startAfter, expireInSeconds: 1, retryLimit: 20 });
    await send(pull(1));
    await boss.fetch("looks");
    await send(pull(2));
    await send(pull(3), 3600);
  });
  const queue = await openPgBossQueue(url, { leaseSeconds: 4 });
  onTestFinished(() => queue.stop());
  const done = [];
  await queue.add(pull(3));
  await queue.work(async (job) => void done.push(job.subject.number), { workers: 1 });
  await until("all have run", () => done.length === 3);
  expect(done.sort()).toEqual([1, 2, 3]);
});

test("replicas that create the queue in the same instant all start", async () => {
  const url = await server.createDatabase();
  await (await openPgBossQueue(url)).stop();
  await query(url, "SELECT reeve_queue.delete_queue('looks')");
  // This lock gathers the replicas just before the creation, and lets them go together.
  const barrier = new pg.Client(url);
  await barrier.connect();
  await barrier.query("BEGIN; LOCK reeve_queue.queue IN SHARE MODE");
  const opening = Promise.allSettled([1, 2, 3].map(async () => (await openPgBossQueue(url)).stop()));
  const waiting = () => query(url, "SELECT 1 FROM pg_locks WHERE NOT granted");
  await until("all three wait", async () => (await waiting()).length === 3);
  await barrier.end();

  expect((await opening).filter(({ status }) => status === "rejected")).toEqual([]);
  expect(await query(url, "SELECT name, policy FROM reeve_queue.queue ORDER BY name")).toEqual([
    { name: "delayed", policy: "standard" },
    { name: "looks", policy: "stately" },
    { name: "running", policy: "short" },
  ]);
});

test("jobs collapse over all replicas, and the earlier time stands", async () => {
  const { queues } = await replicas(3);
  await queues[0].add(pull(1), { delayMs: HOUR });
  await Promise.all(queues.flatMap((queue) => [queue.add(pull(1)), queue.add(pull(2), { delayMs: HOUR })]));
  await queues[1].add(pull(1), { delayMs: HOUR });
  expect(await queues[2].depth()).toEqual({ ready: 1, delayed: 1 });
});

test("a key that is running holds up no other, and runs again afterwards", async () => {
  const { queues, runs, hold, started } = await replicas(2);
  await Promise.all(queues.map((queue) => queue.work(hold, { workers: 2 })));
  await queues[0].add(pull(1));
  await started(1);
  await queues[1].add(pull(1));
  await queues[1].add(pull(2));
  await started(2);
  expect(runs.map(({ job }) => job)).toEqual([pull(1), pull(2)]);
  runs[0].release();
  await started(3);
  runs[2].release({ againInMs: HOUR });
  await until("it waits for its time", async () => (await queues[0].depth()).delayed === 1);
  expect(runs[2].job).toEqual(pull(1));
});

test("an event that comes while its job is being put back does not cancel that job", async () => {
  const { url, queues, runs, hold, started } = await replicas(2);
  await queues[0].add(pull(1));
  await queues[0].work(hold, { workers: 2 });
  await started(1);
  // This stops the worker after it has put the job back, and before it takes it out of the first queue.
  const barrier = new pg.Client(url);
  await barrier.connect();
  await barrier.query(`
    SELECT pg_advisory_lock(1);
    CREATE FUNCTION wait() RETURNS trigger LANGUAGE plpgsql
      AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN OLD; END';
    CREATE TRIGGER wait BEFORE DELETE ON reeve_queue.job
      FOR EACH ROW WHEN (OLD.name = 'looks') EXECUTE FUNCTION wait()`);
  await queues[0].add(pull(1));
  const waiting = () => query(url, "SELECT 1 FROM pg_locks WHERE NOT granted");
  await until("the worker waits", async () => (await waiting()).length === 1);
  await queues[1].add(pull(1));
  const stopping = queues[0].stop();
  await barrier.end();
  runs[0].release();
  await stopping;
  expect(await queues[1].depth()).toEqual({ ready: 0, delayed: 1 });
});

test("repositories take turns", async () => {
  const [queue] = (await replicas(1)).queues;
  for (const job of [pull(1, "a"), pull(2, "a"), pull(3, "a"), pull(1, "b"), pull(2, "b")])
    await queue.add(job);
  const order = [];
  await queue.work(async (job) => void order.push(job.repository.name + job.subject.number), { workers: 1 });
  await until("all have run", () => order.length === 5);
  expect(order).toEqual(["a1", "b1", "a2", "b2", "a3"]);
});

test("a lease is renewed while its job runs", async () => {
  const { url, queues, hold, started } = await replicas(1, 8);
  await queues[0].add(pull(1));
  await queues[0].work(hold, { workers: 1 });
  await started(1);
  const lease = async () => (await query(url, "SELECT id, start_after FROM reeve_queue.job"))[0];
  const first = await lease();
  await until("it is renewed", async () => (await lease()).start_after > first.start_after);
  expect((await lease()).id).toBe(first.id);
});

test("a lapsed lease goes to another worker, and its first holder cannot end the job", async () => {
  const { url, queues, runs, hold, started } = await replicas(2, 4);
  await queues[0].add(pull(1));
  await queues[0].work(hold, { workers: 1 });
  await started(1);
  const [{ id }] = await query(url, "SELECT id FROM reeve_queue.job");
  await queues[1].work(hold, { workers: 1 });
  await until("it is taken over", async () => {
    if (runs.length > 1) return true;
    await query(url, `UPDATE reeve_queue.job SET start_after = 'epoch' WHERE id = '${id}'`);
    return false;
  });

  runs[0].release();
  await queues[0].stop();
  expect(await query(url, "SELECT count(*)::int FROM reeve_queue.job")).toEqual([{ count: 1 }]);
});

test("jobs outlast a restart of PostgreSQL", async () => {
  const { queues, runs, hold, started } = await replicas(1, 4);
  const [queue] = queues;
  const faults = [];
  await queue.add(pull(1));
  await queue.work(hold, { workers: 1, onFault: (error) => faults.push(error) });
  await started(1);
  await queue.add(pull(2));
  await server.restart(async () => {
    await expect(queue.add(pull(3))).rejects.toThrow(ServiceError);
    runs[0].release();
    await until("the fault is reported", () => faults.some((fault) => fault instanceof ServiceError));
  });
  await started(2);
  runs[1].release();
  await started(3);
  expect(runs.map(({ job }) => job.subject.number).sort()).toEqual([1, 1, 2]);
});

test("a job from a lost replica does not go to the back of the queue", async () => {
  const { url, queues, runs, hold, started } = await replicas(1, 4);
  await queues[0].add(pull(1));
  await withBoss(url, (boss) => boss.send("running", pull(2), { singletonKey: keyOf(pull(2)) }));
  await queues[0].work(hold, { workers: 1 });
  await started(1);
  expect(runs[0].job).toEqual(pull(2));
});

test("stopping waits for the running job, and leaves the others to the next replica", async () => {
  const { queues, runs, hold, started } = await replicas(2);
  for (const number of [1, 2]) await queues[0].add(pull(number));
  await queues[0].work(hold, { workers: 1 });
  await started(1);
  const stopping = queues[0].stop();
  await queues[1].depth();
  runs[0].release();
  await stopping;
  expect(runs).toHaveLength(1);
  expect(await queues[1].depth()).toEqual({ ready: 1, delayed: 0 });
});
