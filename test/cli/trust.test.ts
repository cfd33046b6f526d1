import { statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { reeve } from "../support/cli.ts";
import { aFolder, aRepository, writeFiles } from "../support/git.ts";

const DAY = "2026-02-14";
const TIME = Date.parse(DAY);
const V1 = {
  Ada: { reviews: 25, score: 87, history: [{ pr: 7, verdict: "approve", delta: 12, date: DAY }] },
};
/** Newest first, with a pull request that was turned down twice before it merged. */
const EVENTS = [
  ["selfClose", TIME, 9],
  ["approve", TIME - 1_000, 7],
  ["reject", TIME - 1_000, 7],
  ["reject", TIME - 2_000, 7],
  ["close", TIME - 3_000, 5],
];
const labels = ["trust:untested", "category:bugfix"];
const LONG = {
  Ada: {
    createdAt: TIME,
    manualAdjustment: 0,
    events: EVENTS.map(([type, timestamp, prNumber]) => ({
      type,
      timestamp,
      prNumber,
      linesChanged: 0,
      labels,
    })),
  },
};
const COMPACT = {
  Ada: { t: TIME, m: 0, e: EVENTS.map(([type, ts, p]) => ({ y: type[0], ts, p, l: 0, lb: labels })) },
};

/** No token, no network and no git repository. */
function aDesk(cwd = aFolder()) {
  writeFiles(cwd, { "v1.yml": "trust:\n  model: v1\n" });
  const env = { REEVE_STORE: join(aFolder(), "reeve.db"), PATH: "" };
  const trust = (args: string[], stdin: string | Uint8Array = "") =>
    reeve(["trust", args[0], "--repo", "acme/app", "--now", DAY, ...args.slice(1)], { env, cwd, stdin });
  return {
    cwd,
    trust,
    take: (data, ...flags) => trust(["import", "-", ...flags], JSON.stringify(data)),
    show: async (login, ...flags) => (await trust(["show", login, "--json", ...flags])).json(),
    everyone: async () => (await trust(["list", "--json"])).json().contributors,
  };
}

test("an unknown login is neutral", async () => {
  expect(await aDesk().show("nobody")).toMatchObject({ login: "nobody", score: 50, tier: "neutral" });
});

describe("import", () => {
  test.each([
    ["v1", V1, 87, 87],
    ["the long shape", LONG, 49, 35.9],
    ["the compact shape", COMPACT, 49, 35.9],
    ["an adjustment", { ada: { m: 20, e: [] } }, 70, 70],
    ["a score with no history", { ada: { score: 30 } }, 30, 30],
  ])("reads %s, and twice is once", async (_name, data, underV1, underDefault) => {
    const { take, show } = aDesk();
    const { code, stderr } = await take(data);
    expect([code, stderr]).toEqual([0, expect.stringContaining("has never run acme/app")]);
    const first = await show("@ADA");
    await take(data, "--now", "2026-06-01");
    expect(await show("@ADA")).toEqual(first);
    expect([(await show("ada", "--config", "v1.yml")).score, first.score]).toEqual([underV1, underDefault]);
  });

  const text = JSON.stringify(V1, null, 2);
  test.each([
    ["with a BOM and CRLF", `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["as UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["as the API wraps it", JSON.stringify({ name: "CONTRIBUTOR_TRUST", value: text })],
    ["as one JSON string", JSON.stringify(text)],
    ["with a quoted number", text.replace("87", '"87"')],
    [
      "beside awkward logins",
      text.replace("{", '{"__proto__":{"score":1},"value":{"score":1},"kind":{"score":1},'),
    ],
  ])("reads a file saved %s", async (_name, saved) => {
    const { trust, show } = aDesk();
    await trust(["import", "-"], saved);
    expect((await show("ada")).score).toBe(87);
  });

  test("an older file does not replace a newer one", async () => {
    const { take, show } = aDesk();
    await take(V1);
    await take({ ada: { score: 55, history: [{ pr: 1, date: "2026-01-01" }] } });
    expect((await show("ada")).score).toBe(87);
  });

  const beside = (bob) => JSON.stringify({ ...V1, bob });
  test.each([
    ["", "it is empty"],
    [text.slice(0, 40), "breaks off"],
    ["[]", "not an object keyed by login"],
    [beside(null), 'at "bob": it has no "score"'],
    [beside({ score: 1, history: [{ date: "02/03/2026" }] }), "date: expected a time"],
    [beside({ score: 101 }), '"bob".score'],
    [beside({ e: [{ y: "x", ts: TIME }] }), '"bob".e[0].y: expected approve'],
    [beside({ events: [{ type: "close", timestamp: 1e30 }] }), "events[0].timestamp: expected a time"],
    [JSON.stringify({ ...V1, "a/b": { score: 1 } }), "not a login"],
  ])("refuses all of a bad file (%#)", async (saved, message) => {
    const { trust, everyone } = aDesk();
    const { code, stderr } = await trust(["import", "-"], saved);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(await everyone()).toEqual([]);
  });
});

test("show explains each point", async () => {
  const { take, trust } = aDesk();
  await take(COMPACT);
  expect((await trust(["show", "ada", "--now", "2026-10-12"])).stdout).toBe(
    [
      "ada: 43, neutral (default model)",
      "▅▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄▄  from the first entry to now",
      "",
      "             50.0  everyone's start",
      "2026-02-13  -15.0  #5 closed as spam, malicious or out of scope",
      "2026-02-13   +0.9  #7 merged, bugfix, 15 lines",
      "2026-02-14    0.0  #9 closed through nobody's fault",
      "             +7.1  faded toward 50 with time",
      "",
    ].join("\n"),
  );
});

test.each([
  ["this repository", "acme/app", "v1"],
  ["another repository", "other/app", "default"],
])("with no forge, a clone of %s gives the policy or not", async (_name, slug, model) => {
  const { root, git } = aRepository({ ".github/reeve.yml": "trust:\n  model: v1\n" });
  git("remote", "add", "origin", `https://github.com/${slug}.git`);
  git("update-ref", "refs/remotes/origin/main", "HEAD");
  expect((await aDesk(root).show("ada")).model).toBe(model);
});

test("block, vouch and forget", async () => {
  const { take, trust, show, everyone } = aDesk();
  await take({ ...V1, bob: { score: 60 } });
  await trust(["block", "ada"]);
  expect((await trust(["list"])).stdout).toBe(
    " 60.0  established  bob (not seen yet)\n  0.0  untrusted    ada (blocked, not seen yet)\n",
  );
  await trust(["vouch", "ada"]);
  expect(await show("ada")).toMatchObject({ score: 87, mark: "vouched" });
  expect((await trust(["forget", "ada"])).stdout).toContain("Erased ada");
  expect(await everyone()).toMatchObject([{ login: "bob" }]);
  expect((await trust(["forget", "ada"])).stdout).toContain("no record of ada");
});

test("a new key is its owner's alone, and never replaces a file", async () => {
  const cwd = aFolder();
  expect((await reeve(["trust", "keygen", "key.pem"], { cwd })).stdout).toMatch(/^ed25519:\S{43}\n$/);
  expect(statSync(join(cwd, "key.pem")).mode & 0o077).toBe(0);
  expect((await reeve(["trust", "keygen", "key.pem"], { cwd })).code).toBe(2);
});
