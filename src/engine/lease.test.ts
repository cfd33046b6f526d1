import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { aFolder } from "../../test/support/git.ts";
import { openSqliteStore } from "../adapters/store/sqlite.ts";
import { Busy, type ConfirmLease, LeaseLost, withLease } from "./lease.ts";
import { THIS_PROCESS } from "./this-process.ts";

function anItem() {
  const store = openSqliteStore(join(aFolder(), "reeve.db"));
  onTestFinished(() => store.close());
  let time = Date.parse("2026-03-01T12:00:00Z");
  const now = () => new Date(time);
  /** Takes the lease and keeps it, until `release` is called. */
  function hold(id = THIS_PROCESS.id()) {
    const renewals = new Set<() => void>();
    const repeat = (_ms, task) => {
      renewals.add(task);
      return () => void renewals.delete(task);
    };
    const process = { ...THIS_PROCESS, id: () => id, repeat };
    return new Promise<{ confirm: ConfirmLease; release(): Promise<void>; renewals }>((held, refused) => {
      const ended = withLease({ store, now, dryRun: false, process }, "item", (confirm) => {
        return new Promise<void>((end) => {
          const release = () => {
            end();
            return ended;
          };
          held({ confirm, release, renewals });
        });
      }).catch(refused);
    });
  }
  const wait = (seconds: number) => {
    time += seconds * 1000;
  };
  return { store, now, hold, wait };
}

test("of runs that ask at once, one gets the item, and the next gets it once that has ended", async () => {
  const { hold } = anItem();
  const asked = await Promise.allSettled([hold(), hold(), hold()]);
  const holders = asked.flatMap((one) => (one.status === "fulfilled" ? [one.value] : []));
  expect(holders).toHaveLength(1);
  await holders[0].release();
  expect(holders[0].renewals.size).toBe(0);
  await expect(hold()).resolves.toBeDefined();
});

test("work that fails gives the lease back", async () => {
  const { store, now, hold } = anItem();
  const work = () => Promise.reject(new Error("No."));
  await expect(withLease({ store, now, dryRun: false }, "item", work)).rejects.toThrow("No.");
  await expect(hold()).resolves.toBeDefined();
});

test("a lease that is renewed outlasts any work", async () => {
  const { hold, wait } = anItem();
  const { renewals } = await hold();
  for (let beat = 0; beat < 5; beat++) {
    wait(15);
    for (const renew of renewals) renew();
    await new Promise(setImmediate);
    await expect(hold()).rejects.toThrow(Busy);
  }
});

test.each([
  [19, false],
  [20, true],
  [-3600, true],
])("after %d seconds with no renewal, another run gets it: %s", async (seconds, getsIt) => {
  const { hold, wait } = anItem();
  await hold();
  wait(seconds);
  expect(await hold().then(Boolean, () => false)).toBe(getsIt);
});

test.each([
  ["this machine is freed at once", {}, true],
  ["another machine has to lapse", { machine: "another" }, false],
])("the lease of a process that has ended on %s", async (_name, where, getsIt) => {
  const { hold } = anItem();
  const { pid } = spawnSync(process.execPath, ["--version"]);
  await hold({ ...THIS_PROCESS.id(), pid, ...where });
  expect(await hold().then(Boolean, () => false)).toBe(getsIt);
});

test("a run that stood still keeps its lease if nobody came", async () => {
  const { hold, wait } = anItem();
  const { confirm } = await hold();
  wait(600);
  await confirm();
  await expect(hold()).rejects.toThrow(Busy);
});

test("a run that was overtaken neither gets the lease back nor frees the next holder's", async () => {
  const { hold, wait } = anItem();
  const frozen = await hold();
  wait(60);
  await (await hold()).release();
  await expect(frozen.confirm()).rejects.toThrow(LeaseLost);
  const next = await hold();
  await frozen.release();
  await expect(hold()).rejects.toThrow(Busy);
  await next.confirm();
});
