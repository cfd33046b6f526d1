import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { newStateKey } from "../../src/adapters/store/git-ref/key.ts";
import { openGitRefStore } from "../../src/adapters/store/git-ref/store.ts";
import { STATE_REF } from "../../src/domain/state-ref.ts";
// Loaded here, so that the time for which a watch is given is not spent on it.
import "../../src/hosts/cli/commands/run.ts";
import { documentsIn } from "../store/released.ts";
import { writeFiles } from "../support/git.ts";
import { refFaults } from "../support/github/refs.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { converses } from "../support/issue-answers.ts";
import { approval, objection, outOfScope } from "../support/scripted-model.ts";
import { A_FIX, AUTONOMOUS, aStory, POLICY, saying } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

async function onARef(files = AUTONOMOUS) {
  const story = await aStory(stage, files);
  const { env, repository } = story;
  Object.assign(env, { REEVE_STORE: "git-ref", REEVE_STATE_KEY: newStateKey() });
  const { refs } = repository.record;
  return {
    ...story,
    refs,
    /** Gives a function that puts the ref back to where it is now. */
    remember() {
      const tip = refs.get(STATE_REF);
      return () => (tip ? refs.set(STATE_REF, tip) : refs.delete(STATE_REF));
    },
    async stored(kind: string) {
      const store = await openGitRefStore(await repository.forge(), env.REEVE_STATE_KEY);
      const { entries } = await store.list("");
      return entries.filter(({ key }) => key.includes(`/${kind}/`)).map(({ value }) => value);
    },
    /** A whole other run takes place just before the first request that matches. */
    overtakeAt(isNow, rival: () => Promise<unknown>) {
      story.tap.before = async (request) => {
        if (!(await isNow(request))) return;
        story.tap.before = async () => undefined;
        await rival();
      };
    },
  };
}

const isStateWrite = ({ path }) => path.endsWith("/git/trees");

test("the ref adds 11 requests to a pull request that is reviewed and merged", async () => {
  const counts = [];
  for (const { greenPull, run, tap } of [await aStory(stage), await onARef()]) {
    await run();
    const pull = await greenPull();
    tap.requests.length = 0;
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged" });
    counts.push(tap.requests.length);
  }
  expect(counts[1] - counts[0]).toBe(11);
});

test("runs that race on different pull requests keep both records, and all spend", async () => {
  const { greenPull, command, model, stored, repository } = await onARef({});
  const pulls = [await greenPull(), await greenPull({ files: { "b.ts": "two\n" } })];
  let release = () => {};
  const second = new Promise((resolve) => {
    release = resolve;
  });
  model.next(
    () => second.then(() => approval()),
    () => {
      release();
      return approval();
    },
  );
  const results = await Promise.all(
    pulls.map(({ number }) => command(["review", `${repository.slug}#${number}`, "--post"])),
  );
  expect(results.map(({ code }) => code)).toEqual([0, 0]);
  expect((await stored("pulls")).map(({ decided }) => decided.decision)).toEqual(["approve", "approve"]);
  expect(Object.keys((await stored("spend"))[0].entries)).toHaveLength(model.requests.length);
});

test("two whole runs at once merge each pull request once, and count every call", async () => {
  const { greenPull, run, model, stored } = await onARef();
  const pulls = [await greenPull(), await greenPull({ files: { "b.ts": "two\n" } })];
  await Promise.all([run(), run()]);
  await run();
  for (const pull of pulls) await pull.setCheck("ci", "success");
  await Promise.all([run(), run()]);
  await run();
  for (const pull of pulls)
    expect(await pull.view()).toMatchObject({ state: "merged", reeveComments: [expect.any(String)] });
  expect(Object.keys((await stored("spend"))[0].entries)).toHaveLength(model.requests.length);
});

test("of two runs that review one pull request, the one that objects wins", async () => {
  const { greenPull, run, model, stored } = await onARef();
  const pull = await greenPull();
  model.next(() => run().then(() => approval()), objection());
  await run();
  expect(await pull.view()).toMatchObject({
    state: "open",
    verdict: { state: "failure" },
    reeveComments: [expect.any(String)],
  });
  expect(Object.keys((await stored("spend"))[0].entries)).toHaveLength(model.requests.length);
});

test("a hold that another run saves at the last moment stops the merge", async () => {
  const { greenPull, run, overtakeAt } = await onARef();
  const pull = await greenPull();
  overtakeAt(isStateWrite, () => pull.comment("/reeve hold").then(() => run()));
  await run();
  expect(await pull.view()).toMatchObject({ state: "open" });
});

test.each([
  ["merge", approval],
  ["close", outOfScope],
])("a run that cannot save does not %s", async (_name, reply) => {
  const { greenPull, run, tap, model } = await onARef({ ...AUTONOMOUS, "SCOPE.md": "Widgets only.\n" });
  const pull = await greenPull();
  model.next(reply());
  const isDecided = () => tap.writes().some(({ path }) => path.endsWith("/comments"));
  tap.before = async (request) =>
    isStateWrite(request) && isDecided() ? { status: 403, message: "Forbidden" } : undefined;
  await run(3);
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: [expect.any(String)] });
});

test.each([
  ["run", (slug) => ["run", slug]],
  ["review --post", (slug, number) => ["review", `${slug}#${number}`, "--post"]],
])(
  "an objection that `%s` cannot save is published, and is no way to a second opinion",
  async (_name, args) => {
    const { greenPull, run, command, repository, tap, model } = await onARef();
    await run();
    const pull = await greenPull();
    model.next(objection());
    tap.before = async (request) =>
      isStateWrite(request) ? { status: 403, message: "Forbidden" } : undefined;
    expect((await command(args(repository.slug, pull.number))).code).toBe(3);
    expect(await pull.view()).toMatchObject({ verdict: { state: "failure" } });
    tap.before = async () => undefined;
    await run();
    expect(await pull.view()).toMatchObject({ state: "open" });
  },
);

test("on a server whose swap does not hold, nothing merges", async () => {
  const { greenPull, run, repository } = await onARef();
  const pull = await greenPull();
  refFaults.set(repository.record, "ignores beforeOid");
  expect((await run(2)).stderr).toContain("could erase another's state");
  expect(await pull.view()).toMatchObject({ state: "open" });
});

test("a run that comes while a merge is on its way sends no second one", async () => {
  const { greenPull, run, overtakeAt, tap } = await onARef();
  const pull = await greenPull();
  const isMerge = ({ isWrite, path }) => isWrite && path.endsWith("/merge");
  overtakeAt(isMerge, () => run());
  await run();
  expect([tap.requests.filter(isMerge).length, (await pull.view()).state]).toEqual([1, "merged"]);
});

test("the ref is copied to a file, as a backup", async () => {
  const { run, command, repository } = await onARef();
  await run();
  const copied = await command([
    "store",
    "copy",
    "git-ref",
    "backup.db",
    "--repo",
    repository.slug,
    "--json",
  ]);
  expect(copied.json().documents).toBeGreaterThan(0);
});

test("a copy to the ref takes nothing of the source's other repositories", async () => {
  const { run, command, repository, env, cwd } = await aStory(stage, {});
  const other = await stage.createRepository();
  await run();
  await command(["run", other.slug]);
  env.REEVE_STATE_KEY = newStateKey();
  await command(["store", "copy", env.REEVE_STORE, "git-ref", "--repo", repository.slug]);
  await command(["store", "copy", "git-ref", "back.db", "--repo", repository.slug]);
  const [all, copied] = [await documentsIn(env.REEVE_STORE), await documentsIn(join(cwd, "back.db"))];
  expect(JSON.stringify(all)).toContain(other.slug);
  const isOwn = (key: string) =>
    key.includes(`/${repository.record.id}/`) || key.includes(`/@${repository.slug.replace("/", ":")}/`);
  expect(Object.keys(copied)).toEqual(Object.keys(all).filter(isOwn));
});

test.each([
  ["contents", "mode: assist", isStateWrite, 1],
  ["contents, in shadow mode", "mode: shadow", isStateWrite, 0],
  ["anything", "mode: assist", ({ isWrite }) => isWrite, 0],
])(
  "runs whose token cannot write %s do not pay again and again",
  async (_name, policy, isRefused, reviews) => {
    const { greenPull, run, tap, model } = await onARef({ [POLICY]: policy });
    await greenPull();
    tap.before = async (request) => (isRefused(request) ? { status: 403, message: "Forbidden" } : undefined);
    for (const _ of [1, 2, 3]) await run(3);
    expect(model.reviews).toHaveLength(reviews);
  },
);

test("edited state stops the run, and is not written over", async () => {
  const { greenPull, run, refs, tap } = await onARef();
  await run();
  await greenPull();
  refs.set(STATE_REF, stage.fake.world.git.edit(refs.get(STATE_REF), { state: "{}" }));
  tap.requests.length = 0;
  expect((await run(2)).stderr).toContain("REEVE_STATE_KEY does not open it");
  expect(tap.writes()).toEqual([]);
});

test.each([
  ["lost", false],
  ["put back to when the commit was a draft", true],
])("state that is %s is no way to a second opinion, however often", async (_name, wasDraft) => {
  const { greenPull, run, model, remember } = await onARef();
  const pull = await greenPull({ draft: wasDraft });
  if (wasDraft) await run().then(() => pull.edit({ draft: false }));
  const rewind = remember();
  model.next(objection());
  await run();
  for (const _ of [1, 2]) {
    rewind();
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("record is lost") });
  }
});

test.each([
  ["an objection", objection],
  ["a verdict to close", outOfScope],
])("an approval that was withdrawn for %s does not come back with the old state", async (_name, reply) => {
  const { repository, run, model, remember } = await onARef({ "SCOPE.md": "Widgets only.\n" });
  const pull = await repository.openPull({ files: A_FIX });
  await run();
  expect(await pull.view()).toMatchObject({ verdict: { state: "success" } });
  const rewind = remember();
  await pull.edit({ body: "It does more than it seems." });
  model.next(reply());
  await run();
  await pull.edit({ body: "" });
  rewind();
  await run();
  expect(await pull.view()).toMatchObject({
    verdict: { state: "pending" },
    reeveComments: saying("record is lost"),
  });
});

test("a hold outlasts a rewind", async () => {
  const { repository, run, remember } = await onARef();
  const pull = await repository.openPull({ files: A_FIX });
  await pull.setCheck("ci", "pending");
  await run();
  const rewind = remember();
  await pull.comment("/reeve hold");
  await run();
  rewind();
  await pull.setCheck("ci", "success");
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "success" } });
});

test("a dry run does not move the ref", async () => {
  const { greenPull, run, tap } = await onARef();
  await greenPull();
  await run(0, "--dry-run");
  expect(tap.writes()).toEqual([]);
});

test("with no store set, commands use the repository's ref, and ask for its key", async () => {
  const { greenPull, run, command, env, repository, stored } = await onARef({});
  const { number } = await greenPull();
  await run();
  const { slug } = repository;
  const commands = [
    ["run", slug],
    ["explain", `${slug}#${number}`],
    ["stats", slug],
    ["trust", "block", "writer", "--repo", slug],
  ];
  env.REEVE_STORE = "";
  for (const args of commands) {
    const { code, stderr } = await command(args);
    expect([code, stderr]).toEqual([0, expect.stringContaining(`Store: git ref ${STATE_REF} of ${slug}`)]);
  }
  expect(JSON.stringify(await stored("trust"))).toContain("blocked");
  env.REEVE_STATE_KEY = "";
  for (const args of commands) {
    const { code, stderr } = await command(args);
    expect([code, stderr]).toEqual([2, expect.stringContaining("REEVE_STATE_KEY: it is not set")]);
  }
});

test("`issue` reads the ref, and does not move it", async () => {
  const { repository, run, command, model, env, tap } = await onARef({});
  model.always(converses);
  const target = `${repository.slug}#${(await repository.openIssue()).number}`;
  await run();
  env.REEVE_STORE = "";
  tap.requests.length = 0;
  const { json, stderr } = await command(["issue", target, "--json"]);
  expect([json().next, stderr, tap.writes()]).toEqual(["wait", expect.stringContaining("git ref"), []]);
});

async function anImport() {
  const story = await onARef({});
  await story.run();
  story.env.REEVE_STORE = "";
  writeFiles(story.cwd, { "trust.json": JSON.stringify({ "user-a": { score: 85, history: [] } }) });
  const trust = (...args) => story.command(["trust", ...args, "--repo", story.repository.slug, "--json"]);
  return { ...story, trust };
}

test("`trust import` lands on the ref, beside what another run saves meanwhile", async () => {
  const { trust, overtakeAt, stored } = await anImport();
  overtakeAt(isStateWrite, () => trust("block", "writer"));
  expect((await trust("import", "trust.json")).code).toBe(0);
  expect((await trust("show", "user-a")).json()).toMatchObject({ tier: "veteran" });
  expect(JSON.stringify(await stored("trust"))).toContain("blocked");
});

test("`trust import` fails if the ref cannot be moved", async () => {
  const { trust, tap } = await anImport();
  tap.before = async (request) => (isStateWrite(request) ? { status: 403, message: "Forbidden" } : undefined);
  expect((await trust("import", "trust.json")).code).toBe(3);
  expect((await trust("show", "user-a")).json()).toMatchObject({ score: 50 });
});

test("`run --watch` saves between passes, and takes in what others save", async () => {
  const { repository, command, stored, wait, model } = await onARef();
  const pull = await repository.openPull({ files: A_FIX });
  await pull.setCheck("ci", "pending");
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  let printed = "";
  const watching = command(["run", repository.slug, "--watch"], {
    sleep: () => setTimeout(100),
    stdout: {
      write(text) {
        printed += text;
      },
    },
    stopSignal: () => stop.signal,
  });
  const patiently = { timeout: 30_000, interval: 200 };
  const saved = () => stored("pulls").catch(() => []);
  await expect.poll(saved, patiently).toMatchObject([{ decided: { decision: "approve" } }]);
  await command(["trust", "block", "writer", "--repo", repository.slug]);
  await pull.setCheck("ci", "success");
  // A pass that was under way finds the ref changed, stands back and comes again later, so time has to go on.
  const later = () => {
    wait(31);
    return printed;
  };
  await expect.poll(later, patiently).toContain("label trust:untrusted");
  stop.abort();
  expect((await watching).code).toBe(0);
  expect(await pull.view()).toMatchObject({ state: "open" });
  expect(JSON.stringify(await stored("trust"))).toContain("blocked");
  expect(Object.keys((await stored("spend"))[0].entries)).toHaveLength(model.requests.length);
});
