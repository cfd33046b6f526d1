import { expect, test } from "vitest";
import { aMemoryStore } from "../../test/simulation/store.ts";
import { StaleWrite } from "../adapters/store/port.ts";
import { dryRunStore } from "./dry-run-store.ts";

const values = async (store, prefix) => (await store.list(prefix)).entries.map(({ value }) => value);

test("a dry run reads back its own writes and deletions, and nobody else does", async () => {
  const live = aMemoryStore();
  for (const name of ["a", "b", "d"]) await live.put(`h/1/trust/${name}`, name, undefined);
  const dry = dryRunStore(live);
  await dry.delete("h/1/trust/a", (await dry.get("h/1/trust/a")).version);
  await dry.put("h/1/trust/b", "B", (await dry.get("h/1/trust/b")).version);
  await dry.put("h/1/trust/c", "C", undefined);
  expect(await values(dry, "h/1/")).toEqual(["B", "C", "d"]);
  expect([await values(live, ""), await values(dryRunStore(live), "h/1/")]).toEqual([
    ["a", "b", "d"],
    ["a", "b", "d"],
  ]);
});

test("its record of an item lasts until a live run changes that item's", async () => {
  const [live, key] = [aMemoryStore(), "h/1/pulls/7"];
  const first = await live.put(key, "live", undefined);
  const own = await dryRunStore(live).put(key, "dry", first);
  expect((await dryRunStore(live).get(key)).value).toBe("dry");
  expect((await dryRunStore(live, { prefersLive: true }).get(key)).value).toBe("live");
  await live.put(key, "later", first);
  expect((await dryRunStore(live).get(key)).value).toBe("later");
  await expect(dryRunStore(live).put(key, "stale", own)).rejects.toThrow(StaleWrite);
});
