import { existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { copyStore } from "../../src/adapters/store/copy.ts";
import { openSqliteStore } from "../../src/adapters/store/sqlite.ts";
import { reeve } from "../support/cli.ts";
import { aFolder } from "../support/git.ts";

async function stores(contents: Record<string, Record<string, unknown>>) {
  const cwd = aFolder();
  const open = (name: string) => openSqliteStore(join(cwd, name));
  for (const [name, documents] of Object.entries(contents)) {
    const store = open(name);
    for (const [key, value] of Object.entries(documents)) await store.put(key, value, undefined);
    await store.close();
  }
  return {
    cwd,
    open,
    copy: (...args: string[]) => reeve(["store", "copy", ...args], { cwd }),
    async read(name: string) {
      const store = open(name);
      const { entries } = await store.list("");
      await store.close();
      return Object.fromEntries(entries.map(({ key, value }) => [key, value]));
    },
  };
}

const SOURCE = { a: { n: 1 }, b: null };

test.each([
  ["a new store", undefined, [], { written: 2, removed: 0 }],
  ["an interrupted copy", { a: { n: 1 } }, [], { written: 1, removed: 0 }],
  ["a finished copy", SOURCE, [], { written: 0, removed: 0 }],
  ["other documents, with --force", { a: { n: 2 }, c: 3 }, ["--force"], { written: 2, removed: 1 }],
])("a copy onto %s ends with the source's documents", async (_name, to, flags, counts) => {
  const { copy, read } = await stores({ from: SOURCE, ...(to && { to }) });
  expect((await copy("from", "to", "--json", ...flags)).json()).toMatchObject({ documents: 2, ...counts });
  expect([await read("from"), await read("to")]).toEqual([SOURCE, SOURCE]);
});

test("leases and the records of dry runs are neither copied nor in the way", async () => {
  const [ours, theirs] = [{ "@leases/a": { n: 1 }, "@dry-runs/a": { n: 1 } }, { "@leases/b": { n: 2 } }];
  const { copy, read } = await stores({ from: { ...SOURCE, ...ours }, to: theirs });
  expect((await copy("from", "to", "--json")).json()).toMatchObject({ documents: 2, removed: 0 });
  expect(await read("to")).toEqual({ ...SOURCE, ...theirs });
});

test.each([
  ["a document that differs", SOURCE, { b: 2 }, [], "overwrite 1 and remove 0"],
  ["a document that the source lacks", SOURCE, { c: 3 }, [], "overwrite 0 and remove 1"],
  ["anything, if the source is empty", {}, { c: 3 }, ["--force"], "the source comes first"],
])("a target that holds %s is refused untouched", async (_name, from, to, flags, message) => {
  const { copy, read } = await stores({ from, to });
  expect(await copy("from", "to", ...flags)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  expect(await read("to")).toEqual(to);
});

test.each([
  ["missing", "no such store"],
  ["", "it is empty"],
])("the source %j creates nothing", async (from, message) => {
  const { cwd, copy } = await stores({});
  expect(await copy(from, "to")).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(["missing", "to"].filter((name) => existsSync(join(cwd, name)))).toEqual([]);
});

test("an empty file is no source, and stays empty", async () => {
  const { cwd, copy } = await stores({});
  writeFileSync(join(cwd, "from"), "");
  expect(await copy("from", "to")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("no such store"),
  });
  expect(statSync(join(cwd, "from")).size).toBe(0);
});

test("a target that drops a write fails the check", async () => {
  const { open } = await stores({ from: SOURCE });
  const source = open("from");
  const forgetful = async () => ({ ...open("to"), put: async () => 1 });
  await expect(copyStore(source, forgetful, { force: false })).rejects.toThrow("reads back differently at a");
  await source.close();
});
