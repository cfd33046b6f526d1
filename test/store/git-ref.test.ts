import { describe, expect, test } from "vitest";
import { z } from "zod";
import { newStateKey, parseStateKey } from "../../src/adapters/store/git-ref/key.ts";
import { Seal } from "../../src/adapters/store/git-ref/seal.ts";
import { openGitRefStore } from "../../src/adapters/store/git-ref/store.ts";
import { StaleWrite, type Store } from "../../src/adapters/store/port.ts";
import { UsageError } from "../../src/domain/errors.ts";
import { STATE_REF } from "../../src/domain/state-ref.ts";
import { Document } from "../../src/engine/documents.ts";
import { failure } from "../support/github/fake.ts";
import { aGitHub } from "../support/github/fixture.ts";
import { refFaults } from "../support/github/refs.ts";
import { testStoreContract } from "../support/store-contract.ts";

const KEY = newStateKey();
const LIST = {
  schema: z.object({ format: z.number(), items: z.array(z.string()) }),
  empty: { format: 1, items: [] },
};
const add = (store: Store, item: string) =>
  new Document(store, "list", LIST).amend((list) => ({ ...list, items: [...list.items, item] }));

async function aRef() {
  const github = await aGitHub();
  const { refs } = github.repo.record;
  const open = (key = KEY) => openGitRefStore(github.forge, key);
  return {
    ...github,
    refs,
    open,
    tip: () => refs.get(STATE_REF),
    items: async () => (await new Document(await open(), "list", LIST).load()).value.items,
    async save(item: string) {
      const store = await open();
      await add(store, item);
      await store.close();
    },
  };
}

describe("the contract", () => testStoreContract(async () => (await aRef()).open()));

test("the ref holds one commit, which shows neither keys nor values", async () => {
  const { save, items, tip } = await aRef();
  await save("first");
  await save("second");
  expect(await items()).toEqual(["first", "second"]);
  expect(tip().parents).toEqual([]);
  expect([...tip().files.keys()]).toEqual(["state"]);
  const [, body] = String(tip().files.get("state").bytes).split("\n");
  expect(Buffer.from(body, "base64").toString("latin1")).not.toMatch(/list|second/);
});

test.each([[[]], [["earlier"]]])("racing runs lose nothing, starting from %j", async (earlier) => {
  const { open, save, items } = await aRef();
  for (const item of earlier) await save(item);
  const names = ["a", "b", "c", "d"];
  const stores = await Promise.all(names.map(() => open()));
  await Promise.all(
    stores.map(async (store, index) => {
      await add(store, names[index]);
      await store.put(`own/${index}`, index, undefined);
      await store.close();
    }),
  );
  expect((await items()).sort()).toEqual([...names, ...earlier]);
  expect((await (await open()).list("own/")).entries).toHaveLength(4);
});

test("a write whose answer is lost counts once, even if another run has built on it", async () => {
  const { fake, open, save, items } = await aRef();
  await save("a");
  const store = await open();
  await add(store, "b");
  fake.intercept("graphql", async (proceed) => {
    proceed();
    await save("c");
    return failure(502, "Bad gateway");
  });
  await store.close();
  expect(await items()).toEqual(["a", "b", "c"]);
});

test("a change that is made during a flush is saved by the next", async () => {
  const { fake, open, save, items } = await aRef();
  await save("a");
  const store = await open();
  await add(store, "b");
  fake.intercept("git/create-commit", (proceed) => add(store, "c").then(proceed));
  await store.flush();
  await store.close();
  expect(await items()).toEqual(["a", "b", "c"]);
});

test.each([
  ["ignores beforeOid", /could erase another's state/],
  ["creates over a ref", /could erase another's state/],
  ["refuses updateRefs", /refused moving/],
])("nothing is saved on a server that %s", async (fault, refusal) => {
  const { repo, save, refs } = await aRef();
  refFaults.set(repo.record, fault);
  await expect(save("a")).rejects.toThrow(refusal);
  expect([...refs.keys()]).toEqual([]);
});

test("state that holds no proof of the swap, as that of 0.1.0, opens, and is moved only after one", async () => {
  const { repo, forge, save, items, refs } = await aRef();
  const documents = [["list", JSON.stringify({ format: 1, items: ["a"] })]];
  const text = new Seal(parseStateKey(KEY), forge.repository).close({
    sequence: 1,
    writes: ["w"],
    documents,
  });
  await forge.stateRef.swap(undefined, text);
  refFaults.set(repo.record, "ignores beforeOid");
  await expect(save("b")).rejects.toThrow("could erase");
  refFaults.delete(repo.record);
  await save("c");
  expect([await items(), [...refs.keys()]]).toEqual([["a", "c"], [STATE_REF]]);
});

test("a proof serves later runs, and lapses after 100 writes", async () => {
  const { repo, open, save } = await aRef();
  await save("a");
  refFaults.set(repo.record, "ignores beforeOid");
  const store = await open();
  const write = (key: string) => store.put(key, 0, undefined).then(() => store.flush());
  for (let writes = 1; writes < 100; writes++) await write(String(writes));
  await expect(write("more")).rejects.toThrow("could erase");
});

test("an outage is not taken for the refusal of a stale write", async () => {
  const { repo, fake, forge } = await aRef();
  refFaults.set(repo.record, "ignores beforeOid");
  fake.intercept("graphql", (proceed) => proceed());
  fake.intercept("graphql", () => failure(502, "Bad gateway"));
  await expect(forge.stateRef.prove()).rejects.toThrow("502");
});

test("a write that cannot be made again yields to its rival, and says so", async () => {
  const { open } = await aRef();
  const [winner, loser] = [await open(), await open()];
  await winner.put("a", "winner", undefined);
  const version = await loser.put("a", "loser", undefined);
  await winner.close();
  await expect(loser.flush()).rejects.toThrow(StaleWrite);
  await expect(loser.put("a", "again", version)).rejects.toThrow(StaleWrite);
  expect((await (await open()).get("a")).value).toBe("winner");
});

test("state that is edited, another repository's or under another key is refused and left alone", async () => {
  const { open, save, tip, refs, world, forge } = await aRef();
  await save("a");
  const running = await open();
  await add(running, "b");
  const refusal = /does not open it.*gh api -X DELETE/;
  await expect(open(newStateKey())).rejects.toThrow(refusal);
  const other = { ...forge, repository: { ...forge.repository, id: "987654" } };
  await expect(openGitRefStore(other, KEY)).rejects.toThrow(refusal);

  const text = String(tip().files.get("state").bytes);
  const flipped = text.slice(0, 70) + (text[70] === "A" ? "B" : "A") + text.slice(71);
  for (const state of [flipped, text.slice(0, 40), text.replace(" 1\n", " 0\n"), "", null]) {
    const edited = world.git.edit(tip(), { state });
    refs.set(STATE_REF, edited);
    await expect(open()).rejects.toThrow(refusal);
    await expect(running.flush()).rejects.toThrow(refusal);
    expect(tip()).toBe(edited);
  }
});

test("a ref that is rewound under a run stops it", async () => {
  const { open, save, tip, refs } = await aRef();
  await save("a");
  const old = tip();
  await save("b");
  const store = await open();
  await add(store, "c");
  refs.set(STATE_REF, old);
  await expect(store.flush()).rejects.toThrow("put back to an older state");
  expect(tip()).toBe(old);
});

test("a forge with no compare-and-swap has no such store", async () => {
  const repository = { id: "1", owner: "acme", name: "widgets" };
  await expect(openGitRefStore({ repository, stateRef: undefined }, KEY)).rejects.toThrow("needs GitHub");
});

test.each([
  ["missing", undefined],
  ["a passphrase", "correct horse battery staple"],
  ["cut short", KEY.slice(0, 40)],
  ["all zeros", "0".repeat(64)],
  ["encoded words", Buffer.from("the quick brown fox jumps over a").toString("base64")],
])("a key that is %s is refused", (_name, key) => {
  expect(() => parseStateKey(key)).toThrow(UsageError);
});

test("a key reads the same in hex, and with a line ending", () => {
  expect(parseStateKey(`${parseStateKey(KEY).toString("hex")}\r\n`)).toEqual(parseStateKey(KEY));
});
