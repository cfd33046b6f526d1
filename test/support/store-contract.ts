import { expect, onTestFinished, test } from "vitest";
import { StaleWrite, type Store } from "../../src/adapters/store/port.ts";

/** What every store must do. */
export function testStoreContract(open: () => Store | Promise<Store>) {
  const fresh = async () => {
    const store = await open();
    onTestFinished(() => store.close());
    return store;
  };

  test("a document reads back as it was written", async () => {
    const store = await fresh();
    const value = { text: "'; --\u0000\uD800 日本語", flag: true, list: [null, 1.5] };
    const version = await store.put("a", value, undefined);
    expect(await store.get("a")).toEqual({ key: "a", version, value });
    expect(await store.get("A")).toBeUndefined();
  });

  test("a write or a delete that expects another version changes nothing", async () => {
    const store = await fresh();
    const first = await store.put("a", 1, undefined);
    const second = await store.put("a", 2, first);
    for (const stale of [
      () => store.put("a", 3, undefined),
      () => store.put("a", 3, first),
      () => store.delete("a", first),
      () => store.put("b", 3, first),
    ]) {
      await expect(stale()).rejects.toThrow(StaleWrite);
    }
    expect((await store.list("")).entries).toEqual([{ key: "a", version: second, value: 2 }]);
    await store.delete("a", second);
    expect(await store.get("a")).toBeUndefined();
  });

  test("of racing writes, one wins", async () => {
    const store = await fresh();
    const results = await Promise.allSettled([1, 2, 3].map((value) => store.put("a", value, undefined)));
    expect(results.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
  });

  test("a listing that skips values still gives each key's version", async () => {
    const store = await fresh();
    const version = await store.put("a/1", 2, await store.put("a/1", 1, undefined));
    expect((await store.list("a/", { skipsValues: true })).entries).toMatchObject([{ key: "a/1", version }]);
  });

  test("a listing pages through exactly the keys with its prefix", async () => {
    const store = await fresh();
    for (const key of ["r_/é", "r_/2", "rx/1", "r_/1", "R_/1", "r_0"]) await store.put(key, 0, undefined);
    const first = await store.list("r_/", { limit: 2 });
    const second = await store.list("r_/", { limit: 2, after: first.next });
    expect([first, second].map(({ entries }) => entries.map(({ key }) => key))).toEqual([
      ["r_/1", "r_/2"],
      ["r_/é"],
    ]);
    expect(second.next).toBeUndefined();
  });
}
