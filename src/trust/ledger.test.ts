import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { aFolder } from "../../test/support/git.ts";
import { openSqliteStore } from "../adapters/store/sqlite.ts";
import { TrustSettings } from "../policy/trust-settings.ts";
import { trustOf } from "./contributors.ts";
import { Ledger } from "./ledger.ts";
import { openLedger } from "./open.ts";
import { noteConsent } from "./sharing.ts";

const NOW = new Date("2026-03-01T00:00:00Z");
const at = (day) => `2026-02-${day}T00:00:00Z`;
const ada = { id: "1", login: "Ada", isBot: false };
const merged = (number, change = {}) => ({
  number,
  at: at(10),
  result: "merged",
  category: "feature",
  lines: 40,
  isSensitive: false,
  commit: `${number}`.padEnd(40, "f"),
  ...change,
});
const opening = { opening: { score: 85, at: at(10), isDated: true, pulls: [] } };

/** Under v1, whose round numbers show what was counted. */
function aStore() {
  const store = openSqliteStore(join(aFolder(), "reeve.db"));
  onTestFinished(() => store.close());
  const open = ({ id = "10", name = "app", shareWith = [], through = store } = {}) => {
    const forge = { host: "github.com", repository: { id, owner: "acme", name, defaultBranch: "main" } };
    const settings = TrustSettings.parse({ model: "v1", shareWith });
    const opened = () => openLedger({ store: through, forge });
    const trust = async (account) => trustOf(await opened(), account, settings, NOW);
    return {
      trust,
      score: async (account = ada) => (await trust(account)).score,
      record: async (...args) => (await opened()).record(...args),
      retract: async (...args) => (await opened()).retract(...args),
      markReverted: async (target, at, by = {}) => (await opened()).addReverts([{ target, at, by }]),
      noteConsent: async () => noteConsent(await opened(), settings),
    };
  };
  const stored = (id) => new Ledger(store, { host: "github.com", slug: "Acme/App", id });
  return { store, open, stored, ledger: open() };
}

test("a pull request counts once, by how it last ended", async () => {
  const { ledger } = aStore();
  for (let round = 0; round < 10; round++) await ledger.record(ada, merged(7, { result: "declined" }));
  expect(await ledger.score()).toBe(45);
  await ledger.retract(ada, 7);
  expect(await ledger.score()).toBe(50);
  await ledger.record(ada, merged(7, { result: "rejected" }));
  await ledger.record(ada, merged(7));
  expect(await ledger.score()).toBe(60);
});

test("late word of a close or a reopening does not undo a merge", async () => {
  const { ledger } = aStore();
  await ledger.record(ada, merged(7));
  await ledger.record(ada, merged(7, { result: "rejected" }));
  await ledger.retract(ada, 7);
  expect(await ledger.score()).toBe(60);
});

test("a deleted account is untrusted", async () => {
  expect(await aStore().ledger.trust(null)).toMatchObject({ tier: "untrusted" });
});

test("a rename keeps the record, and the login's next holder gets none of it", async () => {
  const { ledger, stored } = aStore();
  await stored("10").addByLogin("ada", opening);
  expect(await ledger.score()).toBe(85);
  expect(await ledger.score({ ...ada, login: "countess" })).toBe(85);
  await stored("10").addByLogin("ada", opening);
  expect(await ledger.score({ ...ada, id: "2" })).toBe(50);
  expect(await stored("10").account("1")).toMatchObject({ login: "countess", formerLogins: ["Ada"] });
});

test("a person does not inherit from the App of the same name", async () => {
  const { ledger, stored } = aStore();
  await stored("10").addByLogin("app/ada", opening);
  expect([await ledger.score(), await ledger.score({ id: "2", login: "ada[bot]", isBot: true })]).toEqual([
    50, 85,
  ]);
});

test.each([1, 2, 3, 4, 5])(
  "what was held by name survives a crash at write %i of its adoption",
  async (fatal) => {
    const { store, open, stored } = aStore();
    await stored(undefined).addByLogin("ada", opening);
    let writes = 0;
    const put = (...args) => (++writes === fatal ? Promise.reject(new Error("crash")) : store.put(...args));
    await expect(open({ through: { ...store, put } }).score()).rejects.toThrow("crash");
    expect(await open().score()).toBe(85);
    expect(await open({ name: "renamed" }).score()).toBe(85);
  },
);

test.each([{ number: 7 }, { commit: "7ffffff" }])(
  "a revert of %o takes the credit back, once",
  async (target) => {
    const { ledger } = aStore();
    await ledger.record(ada, merged(6));
    await ledger.markReverted(target, at(11));
    await ledger.record(ada, merged(7));
    await ledger.markReverted(target, at(12));
    await ledger.record(ada, merged(7));
    expect(await ledger.score()).toBe(60);
  },
);

test("reverting a revert restores the credit, and neither earns any", async () => {
  const { ledger } = aStore();
  for (const number of [7, 8]) await ledger.record(ada, merged(number));
  await ledger.markReverted({ number: 7 }, at(11), { number: 8, commit: merged(8).commit });
  await ledger.markReverted({ commit: merged(7).commit }, at(11), { commit: merged(8).commit });
  expect(await ledger.score()).toBe(50);
  await ledger.record(ada, merged(9));
  await ledger.markReverted({ number: 8 }, at(12), { number: 9 });
  expect(await ledger.score()).toBe(60);
});

test("parallel updates lose nothing", async () => {
  const { open, stored } = aStore();
  await Promise.all(Array.from({ length: 40 }, (_, index) => open().record(ada, merged(index + 1))));
  expect((await stored("10").account("1")).history.entries).toHaveLength(40);
});

test("a look at a known account writes nothing", async () => {
  const { store, open, ledger } = aStore();
  await ledger.record(ada, merged(7));
  const put = () => Promise.reject(new Error("wrote"));
  expect(await open({ through: { ...store, put } }).score()).toBe(60);
});

test("unreadable data is an error, and is kept", async () => {
  const { store, ledger } = aStore();
  const [key, damaged] = ["github.com/10/trust/account/1", { format: 1, history: "?" }];
  await store.put(key, damaged, undefined);
  await expect(ledger.score()).rejects.toThrow("damaged");
  await expect(ledger.record(ada, merged(7))).rejects.toThrow("damaged");
  expect((await store.get(key)).value).toEqual(damaged);
});

test("a ledger is shared only while both repositories say so", async () => {
  const { open } = aStore();
  const web = () => open({ id: "20", name: "web", shareWith: ["Acme/App"] });
  await open().record(ada, merged(7));
  await web().record(ada, merged(7));
  const app = () => open({ shareWith: ["acme/web"] });
  await web().noteConsent();
  expect([await open().score(), await web().score()]).toEqual([60, 60]);
  await app().noteConsent();
  expect([await app().score(), await open().score(), await web().score()]).toEqual([70, 60, 70]);
  await open().noteConsent();
  expect(await web().score()).toBe(60);
});

async function longestList(store, listOf) {
  const { entries } = await store.list("github.com/10/trust/");
  return Math.max(...entries.map(({ value }) => listOf(value)?.length ?? 0));
}

test("a long career is kept whole, in documents of at most 1,000 entries", async () => {
  const { store, stored, ledger } = aStore();
  const entries = Array.from({ length: 2_500 }, (_, index) => merged(index + 1, { source: "backfill" }));
  for (const _ of ["once", "again"]) await stored("10").add(ada, { entries });
  expect((await stored("10").account(ada.id)).history.entries).toEqual(entries);
  expect(await longestList(store, (value) => (value.history ?? value).entries)).toBe(1_000);

  const rejected = merged(2_501, { result: "rejected", at: at(11) });
  for (const _ of ["once", "again"]) await ledger.record(ada, rejected);
  expect(await ledger.score()).toBe(85);
  await ledger.retract(ada, rejected.number);
  expect(await ledger.score()).toBe(100);
  await stored("10").erase("account", ada.id);
  expect(await longestList(store, (value) => (value.history ?? value).entries)).toBe(0);
});

test("reverts are kept whole and once, in documents of at most 1,000", async () => {
  const { store, stored } = aStore();
  const reverts = Array.from({ length: 2_001 }, (_, number) => ({ target: { number }, at: at(11), by: {} }));
  for (const length of [999, 2_001, 2_001]) await stored("10").addReverts(reverts.slice(0, length));
  expect(await stored("10").reverts()).toEqual(reverts);
  expect(await longestList(store, (value) => value.reverts)).toBe(1_000);
});

test("of more copies of one head than are remembered, still only the oldest counts", async () => {
  const { store, stored, ledger } = aStore();
  const head = "github.com/10/trust/head/abc";
  const claims = Array.from({ length: 100 }, (_, index) => ({ id: "2", number: index + 1 }));
  await store.put(head, { format: 1, claims }, undefined);
  await ledger.record(ada, merged(101), "abc");
  expect((await stored("10").account(ada.id)).history.entries).toEqual([]);
  expect((await store.get(head)).value.claims).toEqual(claims);
});
