import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { aFolder } from "../../test/support/git.ts";
import { openSqliteStore } from "../adapters/store/sqlite.ts";
import { Document } from "./documents.ts";

function aCounter() {
  const store = openSqliteStore(join(aFolder(), "reeve.db"));
  onTestFinished(() => store.close());
  const schema = z.object({ format: z.literal(1), count: z.number() });
  const document = new Document(store, "counter", { schema, empty: { format: 1, count: 0 } });
  return {
    store,
    document,
    increment: () => document.amend((value) => ({ ...value, count: value.count + 1 })),
  };
}

test("amendments made at once are all kept", async () => {
  const { document, increment } = aCounter();
  await Promise.all([increment(), increment(), increment()]);
  expect((await document.load()).value.count).toBe(3);
});

test.each([
  ["a newer format", { format: 2 }, "Upgrade Reeve"],
  ["a damaged document", { format: 1, count: "many" }, "damaged"],
])("%s is reported and never written over", async (_name, value, message) => {
  const { store, increment } = aCounter();
  await store.put("counter", value, undefined);
  await expect(increment()).rejects.toThrow(message);
  expect((await store.get("counter")).value).toEqual(value);
});
