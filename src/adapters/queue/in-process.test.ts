import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { InProcessQueue } from "./in-process.ts";
import type { Job } from "./port.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const pull = (name: string, number: number): Job => ({
  repository: { site: "https://forge.test", owner: "acme", name },
  subject: { kind: "pull", number },
});

/** Each job takes a second. */
async function aQueue(
  workers: number,
  jobs: Job[],
  ending = async (): Promise<undefined | { againInMs: number }> => undefined,
) {
  const queue = new InProcessQueue();
  const started: string[] = [];
  for (const job of jobs) await queue.add(job);
  await queue.work(
    async ({ repository, subject }) => {
      started.push(`${repository.name}${"number" in subject && subject.number}`);
      await new Promise((resolve) => setTimeout(resolve, 1000));
      return ending();
    },
    { workers },
  );
  const after = async (ms: number) => {
    await vi.advanceTimersByTimeAsync(ms);
    return started.join(" ");
  };
  return { queue, after };
}

test("jobs for one thing collapse while they wait, in any letter case", async () => {
  const { after } = await aQueue(2, [pull("a", 1), pull("A", 1), pull("a", 2), pull("a", 1)]);
  expect(await after(9000)).toBe("a1 a2");
});

test("events during a run cause one more run, afterwards", async () => {
  const { queue, after } = await aQueue(4, [pull("a", 1)]);
  await after(10);
  await queue.add(pull("a", 1));
  await queue.add(pull("a", 1));
  expect(await after(900)).toBe("a1");
  expect(await after(9000)).toBe("a1 a1");
});

test.each([
  [5000, 0, 0],
  [5000, 2000, 2000],
  [2000, 5000, 2000],
])("of delays of %i and %i ms, the job runs once, after %i", async (first, second, expected) => {
  const { queue, after } = await aQueue(1, []);
  await queue.add(pull("a", 1), { delayMs: first });
  await queue.add(pull("a", 1), { delayMs: second });
  if (expected > 0) expect(await after(expected - 1)).toBe("");
  expect(await after(1)).toBe("a1");
  expect(await after(9000)).toBe("a1");
});

test("a handler can ask for its job again", async () => {
  const { queue, after } = await aQueue(1, [pull("a", 1)], async () => ({ againInMs: 5000 }));
  expect(await after(5900)).toBe("a1");
  expect(await queue.depth()).toEqual({ ready: 0, delayed: 1 });
  expect(await after(200)).toBe("a1 a1");
});

test("a handler that rejects stops no other job", async () => {
  const { after } = await aQueue(1, [pull("a", 1), pull("a", 2)], () => Promise.reject(new Error("broken")));
  expect(await after(9000)).toBe("a1 a2");
});

test("repositories take turns", async () => {
  const jobs = [pull("a", 1), pull("a", 2), pull("a", 3), pull("b", 1), pull("b", 2), pull("c", 1)];
  expect(await (await aQueue(1, jobs)).after(9000)).toBe("a1 b1 c1 a2 b2 a3");
});

test("a free worker goes to the repository that holds none", async () => {
  const { queue, after } = await aQueue(2, [pull("a", 1)]);
  await after(500);
  for (const job of [pull("a", 2), pull("a", 3), pull("b", 1)]) await queue.add(job);
  expect(await after(600)).toBe("a1 a2 b1");
});

test("stopping waits for what runs, and starts nothing more", async () => {
  const { queue, after } = await aQueue(1, [pull("a", 1), pull("a", 2)], async () => ({ againInMs: 1 }));
  await queue.add(pull("a", 3), { delayMs: 2000 });
  const stopped = vi.fn();
  void queue.stop().then(stopped);
  await after(900);
  expect(stopped).not.toHaveBeenCalled();
  expect(await after(9000)).toBe("a1");
  expect(stopped).toHaveBeenCalled();
  expect(vi.getTimerCount()).toBe(0);
});
