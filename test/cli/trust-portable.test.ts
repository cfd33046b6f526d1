import { join } from "node:path";
import { expect, test } from "vitest";
import { openSqliteStore } from "../../src/adapters/store/sqlite.ts";
import { TrustSettings } from "../../src/policy/trust-settings.ts";
import { trustOf } from "../../src/trust/contributors.ts";
import { openLedger } from "../../src/trust/open.ts";
import { reeve } from "../support/cli.ts";
import { aFolder, writeFiles } from "../support/git.ts";

const DAY = "2026-02-14";
const ada = { id: "1", login: "ada", isBot: false };

async function aSteward(name: string) {
  const cwd = aFolder();
  const env = { REEVE_STORE: join(cwd, "reeve.db"), PATH: "" };
  const common = ["--repo", `acme/${name}`, "--now", DAY, "--config", "reeve.yml"];
  const trust = ([verb, ...rest]: string[], data: unknown = "") =>
    reeve(["trust", verb, ...common, ...rest], { env, cwd, stdin: JSON.stringify(data) });
  let issuers = [];
  writeFiles(cwd, { "reeve.yml": "" });
  return {
    env,
    trust,
    key: (await reeve(["trust", "keygen", "key.pem"], { cwd })).stdout.trim(),
    accept(key: string) {
      issuers = [{ name: "Acme", key }];
      writeFiles(cwd, { "reeve.yml": JSON.stringify({ trust: { issuers } }) });
    },
    sign: async (...flags) => (await trust(["export", "--sign", "--key", "key.pem", ...flags])).json(),
    everyone: async () => (await trust(["list", "--json"])).json().contributors,
    /** As the loop does when the account opens a pull request. */
    async meet(account) {
      const store = openSqliteStore(env.REEVE_STORE);
      const forge = {
        host: "github.com",
        repository: { id: "10", owner: "acme", name, defaultBranch: "main" },
      };
      return openLedger({ store, forge })
        .then((ledger) => trustOf(ledger, account, TrustSettings.parse({ issuers }), new Date(DAY)))
        .finally(() => store.close());
    },
  };
}

async function twoStewards() {
  const [issuer, receiver] = [await aSteward("app"), await aSteward("web")];
  await issuer.trust(["import", "-"], { ada: { score: 100 }, unseen: { score: 90 } });
  await issuer.meet(ada);
  receiver.accept(issuer.key);
  return { issuer, receiver, record: await issuer.sign() };
}

test("signed trust arrives discounted, by id, and goes no further", async () => {
  const { receiver, record } = await twoStewards();
  expect(record.accounts).toEqual([{ id: "1", login: "ada", score: 100 }]);
  const reordered = Object.fromEntries(Object.entries(record).reverse());
  for (const copy of [record, reordered]) expect((await receiver.trust(["import", "-"], copy)).code).toBe(0);
  expect((await receiver.trust(["show", "ada", "--json"])).json()).toMatchObject({
    score: 75,
    tier: "established",
  });
  expect((await receiver.meet({ ...ada, login: "countess" })).score).toBe(75);
  expect((await receiver.meet({ ...ada, id: "2" })).score).toBe(50);
  expect((await receiver.sign()).accounts).toEqual([]);
});

test("an older record does not replace a newer one", async () => {
  const { issuer, receiver, record } = await twoStewards();
  await issuer.trust(["block", "ada"]);
  const later = ["--now", "2026-02-15"];
  for (const copy of [record, await issuer.sign(...later), record]) {
    expect((await receiver.trust(["import", "-", ...later], copy)).code).toBe(0);
  }
  expect(await receiver.everyone()).toMatchObject([{ login: "ada", score: 50 }]);
});

const changed =
  (change) =>
  async ({ record }) => ({ ...record, ...change });
const withAccount = (change) => changed({ accounts: [{ id: "1", login: "ada", score: 100, ...change }] });

test.each([
  ["a changed score", withAccount({ score: 99 }), "was changed"],
  ["a changed id", withAccount({ id: "2" }), "was changed"],
  ["a changed login", withAccount({ login: "bob" }), "was changed"],
  ["a longer life", changed({ expiresAt: "2036-01-01T00:00:00.000Z" }), "was changed"],
  ["a changed repository", changed({ repository: "acme/other" }), "was changed"],
  [
    "a padded signature",
    async ({ record }) => ({ ...record, signature: `${record.signature}!` }),
    "was changed",
  ],
  ["an added field", changed({ vouched: true }), "not a whole signed record"],
  ["no signature", changed({ signature: undefined, issuer: undefined }), "not signed"],
  ["an expired record", ({ issuer }) => issuer.sign("--now", "2026-01-01", "--days", "7"), "expired"],
  ["a record from the future", ({ issuer }) => issuer.sign("--now", "2027-01-01"), "in the future"],
  [
    "another forge's record",
    ({ issuer }) => {
      Object.assign(issuer.env, { GITEA_URL: "http://127.0.0.1" });
      return issuer.sign();
    },
    "its accounts are on 127.0.0.1",
  ],
  ["an unknown issuer", async () => (await aSteward("other")).sign(), "issuer is unknown"],
])("%s is refused, and nothing is imported", async (_name, make, message) => {
  const stewards = await twoStewards();
  const { code, stderr } = await stewards.receiver.trust(["import", "-"], await make(stewards));
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(await stewards.receiver.everyone()).toEqual([]);
});

test.each([
  [["--sign"], "there is no key"],
  [["--sign", "--key", "reeve.yml"], "not an Ed25519 private key"],
])("export %j is refused", async (flags, message) => {
  const { code, stdout, stderr } = await (await aSteward("app")).trust(["export", ...flags]);
  expect([code, stdout, stderr]).toEqual([2, "", expect.stringContaining(message)]);
});
