import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { aFolder } from "../../test/support/git.ts";
import { openSqliteStore } from "../adapters/store/sqlite.ts";
import { summariesUnder } from "./summaries.ts";

async function twoReplicas(count: number) {
  const path = join(aFolder(), "reeve.db");
  const [store, other] = [openSqliteStore(path), openSqliteStore(path)];
  onTestFinished(async () => void (await Promise.all([store.close(), other.close()])));
  for (let number = 0; number < count; number++) await other.put(`a/${number}`, number, undefined);
  const read: string[] = [];
  const summarise = ({ key, value }) => read.push(key) && value;
  return { store, other, read, all: (isWanted?) => summariesUnder(store, "a/", summarise, isWanted) };
}

test("what another replica adds, changes or deletes is seen, and nothing else is read again", async () => {
  const { other, read, all } = await twoReplicas(1_100);
  const [first] = await Promise.all([all(), all()]);
  expect([first.size, read.splice(0).length]).toEqual([1_100, 1_100]);

  await other.put("a/7", "changed", 1);
  await other.put("a/new", "added", undefined);
  await other.delete("a/8", 1);
  const second = await all();
  expect([second.get("a/7"), second.get("a/new"), second.has("a/8")]).toEqual(["changed", "added", false]);
  expect(read).toEqual(["a/7", "a/new"]);

  await other.put("a/8", "back", undefined);
  expect((await all()).get("a/8")).toBe("back");
});

test("a document that is not wanted is not read", async () => {
  const { read, all } = await twoReplicas(5);
  expect([...(await all((key) => key > "a/2")).values()]).toEqual([3, 4]);
  expect(read).toEqual(["a/3", "a/4"]);
});

test("a document added during the reading hides none, and a failure is not kept", async () => {
  const { store, other, all } = await twoReplicas(3);
  const { list } = store;
  store.list = () => Promise.reject(new Error("down"));
  await expect(all()).rejects.toThrow("down");
  store.list = async (prefix, page) => {
    if (!page.skipsValues) await other.put("a/00", "late", undefined);
    return list(prefix, page);
  };
  expect([...(await all()).values()]).toEqual([0, 1, 2]);
});

test("other work goes on while many documents are read", async () => {
  const { read, all } = await twoReplicas(200);
  const reading = all();
  const readBefore = await new Promise((resolve) => setImmediate(() => resolve(read.length)));
  await reading;
  expect(readBefore).toBeLessThan(100);
});
