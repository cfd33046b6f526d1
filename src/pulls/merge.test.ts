import { expect, test } from "vitest";
import { aMemoryStore } from "../../test/simulation/store.ts";
import { otherMergesToday, releasedLocks, releaseLock, takeLock } from "./merge.ts";

function aBranch() {
  let time = Date.parse("2026-03-01T12:00:00Z");
  const forge = { host: "forge.example", repository: { id: "1" } };
  const wiring = { store: aMemoryStore(), forge, now: () => new Date(time++) };
  /** Looks at a pull request, and gives the function that asks for its lock. */
  async function look(number, base = "develop") {
    const released = await releasedLocks(wiring);
    return () => takeLock(wiring, { number, base }, { maxPerDay: 50, released });
  }
  const wait = (minutes) => {
    time += minutes * 60_000;
  };
  return { wiring, look, wait, take: async (...pull) => (await look(...pull))() };
}

test.each([
  ["a merge that landed after the last look costs the lock", "develop", true, false],
  ["one that the forge refused does not", "develop", false, true],
  ["nor one into another branch", "release", true, true],
])("%s", async (_name, branch, hasLanded, getsLock) => {
  const { wiring, look, take } = aBranch();
  const afterLook = await look(1);
  await releaseLock(wiring, await take(2, branch), hasLanded);
  const lock = await afterLook();
  expect(lock !== undefined).toBe(getsLock);
  expect(lock ?? (await take(1))).toBeDefined();
});

test("a lock that nobody ends frees the branch only for a look made after it has lapsed", async () => {
  const { look, take, wait } = aBranch();
  await take(2);
  const early = await look(1);
  wait(4);
  expect([await early(), await take(1)]).toEqual([undefined, expect.anything()]);
});

test.each(["develop", "release"])(
  "a pull request whose merge is under way gets no second lock, into %s",
  async (base) => {
    const { take } = aBranch();
    expect([await take(1), await take(1, base)]).toEqual([expect.anything(), undefined]);
  },
);

test("nor does a run that asks in the same millisecond", async () => {
  const { wiring, take } = aBranch();
  wiring.now = () => new Date(0);
  expect((await Promise.all([take(1), take(1)])).filter(Boolean)).toHaveLength(1);
});

test("a run that comes late to one pull request does not uncount the winner's merge", async () => {
  const { wiring, take, wait } = aBranch();
  await releaseLock(wiring, await take(1), true);
  await releaseLock(wiring, await take(1), false);
  expect(await otherMergesToday(wiring, 2)).toBe(1);
  wait(12 * 60);
  expect(await otherMergesToday(wiring, 2)).toBe(0);
});
