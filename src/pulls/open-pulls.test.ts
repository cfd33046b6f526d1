import fc from "fast-check";
import { expect, test } from "vitest";
import type { PullRequest } from "../domain/pull.ts";
import { OpenPulls } from "./open-pulls.ts";

/** A forge with that many open pull requests, each updated in a second of its own. */
function aForge(count: number) {
  const pulls = new Map<number, PullRequest>();
  const forge = {
    second: 0,
    reads: 0,
    /** Left out of the listing. */
    slips: 0,
    open: () => [...pulls.values()].filter(({ state }) => state === "open"),
    update(number: number, head: string, state = "open") {
      const updatedAt = new Date(forge.second * 1000).toISOString();
      pulls.set(number, { number, head, state, updatedAt } as PullRequest);
    },
  };
  for (let number = 1; number <= count; number++, forge.second++) forge.update(number, `own-${number}`);
  const index = new OpenPulls({
    pulls: {
      async listOpen() {
        forge.reads++;
        return forge.open().filter(({ number }) => number !== forge.slips);
      },
      async recentlyUpdated() {
        forge.reads++;
        return [...pulls.values()]
          .sort((one, other) => other.updatedAt.localeCompare(one.updatedAt))
          .slice(0, 50)
          .map((pull) => ({ ...pull, open: pull.state === "open" ? pull : undefined }));
      },
    },
  });
  const numbersAt = (head: string) => index.at(head).map(({ number }) => number);
  return { forge, index, numbersAt };
}

test("after any bursts of updates, no open pull request is missing from its head", async () => {
  const update = fc.record({
    number: fc.integer({ min: 1, max: 200 }),
    head: fc.constantFrom("a", "b", "c"),
    state: fc.constantFrom("open", "open", "closed"),
    seconds: fc.constantFrom(0, 0, 0, 0, 0, 0, 0, 0, 0, 1),
  });
  const bursts = fc.array(fc.array(update, { maxLength: 150, size: "max" }), { maxLength: 8 });
  const property = fc.asyncProperty(fc.nat(120), bursts, async (count, all) => {
    const { forge, index, numbersAt } = aForge(count);
    for (const burst of all) {
      for (const { number, head, state, seconds } of burst) {
        forge.second += seconds;
        forge.update(number, head, state);
      }
      await index.catchUp();
      expect(forge.open().filter(({ number, head }) => !numbersAt(head).includes(number))).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 7, numRuns: 60 });
});

test("one that slips through a long listing is kept, and is dropped if the next lacks it too", async () => {
  const { forge, index, numbersAt } = aForge(120);
  await index.list();
  forge.slips = 7;
  await index.list();
  expect(numbersAt("own-7")).toEqual([7]);
  await index.list();
  expect(numbersAt("own-7")).toEqual([]);
});

test("callers that wait together share one read, and an older look undoes nothing", async () => {
  const { forge, index, numbersAt } = aForge(120);
  const [older] = await index.list();
  await index.catchUp();
  forge.update(1, "pushed");
  forge.update(2, "own-2", "closed");
  const before = forge.reads;
  await Promise.all([index.catchUp(), index.catchUp(), index.catchUp()]);
  index.note(older as PullRequest);
  expect(forge.reads - before).toBe(1);
  expect(["pushed", "own-1", "own-2"].map(numbersAt)).toEqual([[1], [], []]);
});
