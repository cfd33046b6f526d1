import { expect, test } from "vitest";
import { Dispatcher } from "./dispatcher.ts";

const site = { hasApps: true, url: "https://api.forge.example", host: "forge.example", pathPrefix: "" };
const NOON = Date.parse("2026-01-05T12:00:00Z");

/** The seconds after noon at which one replica's sweeps fall due, over its first two minutes. */
async function sweepsOfReplica(startsAfterMs: number) {
  const [stop, due] = [new AbortController(), []];
  let elapsed = startsAfterMs;
  const sleep = async (ms) => {
    elapsed += ms;
    if (elapsed >= 120_000) stop.abort();
  };
  await new Dispatcher({
    host: { now: () => new Date(NOON + elapsed), sleep },
    queue: { add: async (_job, { delayMs }) => void due.push((elapsed + delayMs) / 1000) },
    repositories: { all: () => [{ site, owner: "acme", name: "widgets" }], refresh: async () => {} },
    scheduler: { keepOnly() {} },
    pollMs: 30_000,
  }).run(stop.signal);
  return due;
}

test("replicas sweep as they start, and then at the same times, so that their sweeps collapse", async () => {
  expect(await Promise.all([2_000, 17_500].map(sweepsOfReplica))).toEqual([
    [2, 31, 61, 91],
    [17.5, 31, 61, 91],
  ]);
});

test("an App's repositories are swept every 5 minutes after a delivery, and polled again after a silent hour", async () => {
  const [stop, sweptAt] = [new AbortController(), []];
  let minutes = 0;
  const dispatcher = new Dispatcher({
    host: { now: () => new Date(NOON + minutes * 60_000), sleep: async () => ++minutes > 62 && stop.abort() },
    queue: { add: async () => void sweptAt.push(minutes) },
    repositories: { all: () => [{ site, owner: "acme", name: "widgets" }], refresh: async () => {} },
    scheduler: { keepOnly() {} },
    pollMs: 60_000,
    isApp: true,
  });
  await dispatcher.receive(site, {});
  await dispatcher.run(stop.signal);
  expect(sweptAt.slice(-5)).toEqual([50, 55, 60, 61, 62]);
});
