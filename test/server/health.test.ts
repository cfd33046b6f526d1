import { join } from "node:path";
import { expect, test } from "vitest";
import { UsageError } from "../../src/domain/errors.ts";
import { MINUTE } from "../../src/engine/backoff.ts";
import { Journal } from "../../src/hosts/server/health/journal.ts";
import { Presence } from "../../src/hosts/server/health/presence.ts";
import { createMask } from "../../src/text/secrets.ts";
import { aDashboard } from "../support/dashboard.ts";
import { aFolder } from "../support/git.ts";
import { A_TOKEN } from "../support/secrets.ts";

const named = (name) => ({ site: "https://forge.example", owner: "acme", name });
const [WIDGETS, GADGETS] = [named("widgets"), named("gadgets")];
const SCOPE = "forge.example/widgets";
const SWEEP = { kind: "sweep" };
const failure = { error: new UsageError({ place: "there", problem: `no ${A_TOKEN}`, cure: "Mend it." }) };

/** A server's notes and its dashboard, with jobs whose outcomes the test gives. */
async function aServer() {
  let time = Date.UTC(2030, 0, 1);
  const now = () => new Date(time);
  const { store, read } = aDashboard(join(aFolder(), "reeve.db"), now);
  const mask = createMask([]);
  const fault = (error) => Promise.reject(error);
  const queued = [];
  const journal = new Journal({
    store,
    queue: { add: async ({ subject }) => void queued.push(subject) },
    telemetry: { describe: (error) => mask(error.message), fault: (_, error) => fault(error) },
    mask,
    now,
    freshMs: 2 * MINUTE,
  });
  const run = (
    subject,
    outcome = {},
    { repository = WIDGETS, enabled = true, during = async () => {} } = {},
  ) =>
    journal.run(
      { repository, subject },
      {
        run: () => during().then(() => ({ result: "done", ...outcome })),
        open: async () => ({
          wiring: { forge: { host: "forge.example", repository: { id: repository.name }, issues: {} } },
          setup: { policy: { issues: { enabled }, budget: { callsPerDay: 3, dollarsPerDay: 1 } } },
        }),
      },
    );
  const look = (kind, plan, done = []) =>
    run({ kind, number: 7 }, { look: { kind, result: "settled", title: "Seven", plan, done } });
  async function replica(served) {
    const whole = { repositories: [], isListWhole: true, hasModel: true, ...served };
    const presence = new Presence({ store, now, served: () => whole, onFault: fault });
    await presence.start();
    running.push(presence);
    return presence;
  }
  const running = [];
  const stopAll = () => Promise.all(running.splice(0).map((one) => one.stop()));
  const know = ({ name }) =>
    store.put(
      `forge.example/${name}/repository`,
      { format: 1, slug: `acme/${name}`, voice: VOICE },
      undefined,
    );
  await know(WIDGETS);
  await replica({ repositories: [WIDGETS] });
  await run(SWEEP);
  const wait = (minutes) => {
    time += minutes * MINUTE;
  };
  const add = (subject) => journal.add({ repository: WIDGETS, subject });
  const deliver = (subject) => journal.addDelivered({ repository: WIDGETS, subject });
  return { store, read, run, look, add, deliver, queued, replica, know, wait, stopAll };
}
const VOICE = { comment: true, check: true };
const ISSUE = { kind: "issue", number: 7 };

const withServer = async (story) => {
  const server = await aServer();
  try {
    await story(server);
  } finally {
    await server.stopAll();
  }
};
const openPull = (reviewState) => ({ pull: { state: "open" }, reviewState });
const stored = (key, value) => (server) => server.store.put(`${SCOPE}/${key}`, value, undefined);

const A_CALL = { state: "settled", purpose: "review", item: 1, author: "1", inputTokens: 1, outputTokens: 1 };
const spent = (...costs) =>
  stored("spend/2030-01-01", { format: 1, entries: { ...costs.map((dollars) => ({ ...A_CALL, dollars })) } });

const CASES = {
  "a forge that is down": [
    ({ run }) => run(SWEEP, { result: "failed", fault: failure }),
    /cannot read.*no \[masked\]/,
  ],
  "a rate limit": [({ run }) => run(ISSUE, { result: "rate-limited" }), /rate limit is reached/],
  "a pause": [({ run }) => run(SWEEP, { result: "paused", fault: failure }), /Paused: acme\/widgets/],
  "a broken policy": [({ run }) => run(SWEEP, { fault: failure }), /policy is broken.*Mend it/],
  "a broken policy that only a delivery's job has met": [
    ({ run }) => run(ISSUE, { fault: failure }),
    /policy is broken/,
  ],
  "sweeps that have stopped": [({ wait }) => wait(3), /read 3 minutes ago.*Not read lately/],
  "the day's last call": [spent(0, 0, 0), /budget is spent: acme\/widgets budget\.callsPerDay/],
  "too few dollars for another call": [spent(0.5, 0.4), /budget is spent.*budget\.dollarsPerDay/],
  "a replica with no model": [({ replica }) => replica({ hasModel: false }), /No model is set up/],
  "an App that is refused": [({ replica }) => replica({ listingFault: "No." }), /could not be listed No\./],
  "a repository never read": [
    ({ replica }) => replica({ repositories: [GADGETS] }),
    /Not read yet: acme\/gadgets/,
  ],
  "a repository that only deliveries name": [
    ({ replica, know }) => know(GADGETS).then(() => replica({ isListWhole: false })),
    /No server polls it: acme\/gadgets/,
  ],
  "a lost store": [stored("origin", { format: 1, isLost: true }), /The store is new/],
  "a damaged record": [stored("issues/5", { format: 1 }), /1 record could not be read/],
  "an item that is queued": [({ add }) => add(ISSUE), /yet to finish its look at 1 item/],
  "an item that failed before it had a record": [
    ({ run }) => run(ISSUE, { result: "failed", look: { result: "failed", title: "Seven", ...failure } }),
    /Stalled Seven.*could not look at it.*\[masked\].*reeve explain acme\/widgets#7/,
  ],
  "a write that the forge refuses": [
    ({ look }) => look("issue", {}, [{ key: "a", action: "reply", outcome: "failed", detail: "403." }]),
    /This failed: reply\. 403/,
  ],
  "a stalled fix": [
    ({ look }) => look("fix", { state: "stalled", reason: "Spent." }),
    /held up.*Spent.*\/reeve stop/,
  ],
  "a stalled train": [
    ({ look }) => look("train", { stalled: "Halted." }),
    /Stalled Seven.*merge train Halted/,
  ],
  "a stalled revert": [
    ({ look }) => look("revert", { stalled: "Conflict." }),
    /revert of pull request #7 Conflict/,
  ],
  "a stalled proof": [
    ({ look }) => look("pull", openPull({ verdict: { proof: { fault: "No sandbox." } } })),
    /proof did not finish\. No sandbox.*\/reeve review/,
  ],
};

test.each(Object.keys(CASES))("%s is shown, and is not all clear", (name) =>
  withServer(async (server) => {
    const [happen, shown] = CASES[name];
    expect(await server.read("/")).toMatch(/acme\/widgets: read just now.*All clear/);
    await happen(server);
    const page = await server.read("/");
    expect(page).toMatch(shown);
    expect(page).not.toContain("All clear");
    expect(JSON.stringify(await server.store.list(""))).not.toContain(A_TOKEN);
  }),
);

test("what Reeve leaves alone by design is named, and is all clear", () =>
  withServer(async (server) => {
    const { read, run, add, store } = server;
    await spent(0.5, 0.2)(server);
    await stored("open-pulls/0", { format: 1, numbers: [7] })(server);
    const { key, value, version } = await store.get(`${SCOPE}/repository`);
    await store.put(key, { ...value, issues: [8, 9] }, version);
    expect(await read("/")).toMatch(/All clear.*Not counted: 1 open pull request.*; 2 open issues/);
    await run(SWEEP, {}, { enabled: false });
    expect(await read("/")).toMatch(/issues are off.*All clear.*Reeve came; the issues of a repository/);
    await add({ kind: "pull", number: 7 });
    expect(await read("/")).not.toMatch(/All clear|Not counted/);
  }));

test("a flood of deliveries is queued whole with few notes, and is not all clear before the next sweep", () =>
  withServer(async ({ read, run, deliver, queued }) => {
    const issues = Array.from({ length: 130 }, (_, at) => ({ kind: "issue", number: at + 1 }));
    for (const issue of issues) await deliver(issue);
    expect(queued).toEqual(issues);
    expect(await read("/")).toContain("yet to finish its look at 100 items");
    for (const issue of issues.slice(0, 100)) await run(issue);
    expect(await read("/")).not.toContain("All clear");
    await run(SWEEP);
    expect(await read("/")).toContain("All clear");
  }));

test("an item that is queued just as its last look ends is still due", () =>
  withServer(async ({ read, run, add, store }) => {
    await add(ISSUE);
    const { put } = store;
    store.put = async (...written) => {
      store.put = put;
      await run(ISSUE);
      return store.put(...written);
    };
    await add(ISSUE);
    expect(await read("/")).toContain("yet to finish its look at 1 item");
  }));

test("a job that died with its worker is shown and queued again, and only a later look clears an item", () =>
  withServer(async ({ read, run, add, wait, queued }) => {
    await add(ISSUE);
    wait(31);
    await run(SWEEP);
    expect(await read("/")).toMatch(/Stalled Issue #7.*long overdue/);
    expect(queued).toEqual([ISSUE, ISSUE]);
    await run(ISSUE, {}, { during: () => add(ISSUE) });
    expect(await read("/")).not.toContain("All clear");
    await run(ISSUE);
    expect(await read("/")).toContain("All clear");
  }));

test("a repository leaves when its replica stops, and not when that one hangs", () =>
  withServer(async ({ read, run, replica, know, wait, store }) => {
    await know(GADGETS);
    const other = await replica({ repositories: [GADGETS] });
    await run(SWEEP, {}, { repository: GADGETS });
    wait(10);
    await run(SWEEP);
    expect(await read("/spend")).toContain("Not read lately: acme/gadgets");
    await other.stop();
    expect(await read("/")).toMatch(/No longer served.*acme\/gadgets.*All clear/);
    expect(await read("/?repo=forge.example/gadgets")).toContain("No server polls it");
    expect(await store.get("forge.example/gadgets/repository")).toBeDefined();
  }));
