import { randomBytes } from "node:crypto";
import { statSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { parseStateKey } from "../../src/adapters/store/git-ref/key.ts";
import { Seal } from "../../src/adapters/store/git-ref/seal.ts";
import { openGitRefStore } from "../../src/adapters/store/git-ref/store.ts";
import { DRY_RUNS } from "../../src/adapters/store/port.ts";
import { openSqliteStore } from "../../src/adapters/store/sqlite.ts";
import { Pruning } from "../../src/app/prune/pruning.ts";
import { STATE_LIMIT, STATE_REF } from "../../src/domain/state-ref.ts";
import { NO_RECORD } from "../../src/reverts/record.ts";
import { anActionStory, SCHEDULED } from "../support/action.ts";
import { reeve } from "../support/cli.ts";
import { aDashboard } from "../support/dashboard.ts";
import { aFolder, writeFiles } from "../support/git.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { converses } from "../support/issue-answers.ts";
import { approval, objection } from "../support/scripted-model.ts";
import { A_FIX, aStory } from "../support/story.ts";
import { documentsIn, figuresOf, releases, STATE_KEY } from "./released.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

const PRUNE = ["store", "prune", "--json"];
const DAYS = 24 * 60;
const WIDTH = { path: "src/widget.ts", quote: "export const width = 2;" };
const A_NIT = {
  ...WIDTH,
  line: 1,
  severity: "minor",
  aspect: "quality",
  suggestion: "",
  message: "Name it.",
};
const counts = ({ dryRun: _, ...rest }) => rest;

describe.each(releases())("the store that $version wrote", ({ read, known }) => {
  const SCOPE = `github.example/${known.id}`;
  const [FIRST, SECOND] = [`${SCOPE}/pulls/1`, `${SCOPE}/pulls/2`];
  const LATER = new Date("2030-01-01");

  function aCopy() {
    const cwd = aFolder();
    writeFiles(cwd, { "reeve.db": read("sqlite.db") });
    const path = join(cwd, "reeve.db");
    return {
      cwd,
      path,
      prune: (...flags: string[]) =>
        reeve([...PRUNE, ...flags], { cwd, env: { REEVE_STORE: path } }, { now: () => LATER }),
      async edit(key: string, change) {
        const store = openSqliteStore(path);
        const stored = await store.get(key);
        await store.put(key, change(stored?.value), stored?.version);
        await store.close();
      },
    };
  }

  test("loses what the dry run said, and no figure", async () => {
    const { cwd, path, prune } = aCopy();
    const [before, size] = [await documentsIn(path), statSync(path).size];
    const { trust, stats } = await figuresOf(path, aFolder(), known);
    const dry = (await prune("--dry-run")).json();
    expect(await documentsIn(path)).toEqual(before);

    expect(counts((await prune()).json())).toEqual(counts(dry));
    const after = await documentsIn(path);
    expect(
      Object.keys(before).filter((key) => JSON.stringify(before[key]) !== JSON.stringify(after[key])),
    ).toEqual([FIRST, SECOND]);
    expect(dry).toMatchObject({ pulls: 2, issues: 0, unreadable: [] });
    expect(JSON.stringify(before).length - JSON.stringify(after).length).toBe(
      dry.bytesBefore - dry.bytesAfter,
    );
    expect(statSync(path).size).toBeLessThan(size);
    expect(await figuresOf(path, cwd, known)).toMatchObject({ trust, stats });
    expect((await prune()).json()).toMatchObject({ pulls: 0, bytesBefore: 0 });
  });

  const overview = (fields) => (record) => ({ ...record, overview: { ...record.overview, ...fields } });
  test.each([
    ["is open", FIRST, overview({ state: "open" }), []],
    ["is listed as open again", `${SCOPE}/open-pulls/0`, () => ({ format: 1, numbers: [1] }), []],
    ["is not yet counted for trust", FIRST, (record) => ({ ...record, outcome: undefined }), []],
    [
      "ended lately",
      FIRST,
      (record) => ({
        ...record,
        milestones: { held: {}, ending: { at: "2029-12-01T00:00:00Z", by: "person" } },
      }),
      [],
    ],
    ["is damaged", FIRST, (record) => ({ ...record, reviews: 7 }), [FIRST]],
    ["is a newer Reeve's", FIRST, (record) => ({ ...record, format: 2 }), [FIRST]],
  ])("keeps one whole that %s", async (_name, key, change, unreadable) => {
    const { path, prune, edit } = aCopy();
    await edit(key, change);
    const before = await documentsIn(path);
    expect((await prune()).json()).toMatchObject({ pulls: 1, unreadable });
    expect((await documentsIn(path))[FIRST]).toEqual(before[FIRST]);
  });

  test.each([
    ["1", "2029-12-31"],
    ["0", "2030-01-02"],
  ])("--older-than %s means the same all day", async (days, day) => {
    const { cwd, path } = aCopy();
    for (const time of ["00:00", "23:59"]) {
      const now = () => new Date(`2030-01-01T${time}Z`);
      const dry = await reeve(
        [...PRUNE, "--dry-run", "--older-than", days],
        { cwd, env: { REEVE_STORE: path } },
        { now },
      );
      expect(dry.json().endedBefore).toBe(`${day}T00:00:00.000Z`);
    }
  });

  test("drops the logs of fixes and reverts and a dry run's copy, but not of a fix that is still asked for", async () => {
    const { path, prune, edit } = aCopy();
    const stored = await documentsIn(path);
    const { log, usage } = stored[FIRST];
    const fix = { format: 1, taken: ["9"], usage, log };
    const asked = { id: "9", via: "comment", by: { id: "1", login: "ada", isBot: false }, at: log[0].at };
    const shorn = {
      [`${SCOPE}/pull-fixes/1`]: { ...fix, ending: { why: "Done.", tried: [] } },
      [`${SCOPE}/reverts/1`]: { ...NO_RECORD, tries: [{ cause: "ci", tried: { result: "opened" } }], log },
    };
    const kept = {
      [`${SCOPE}/pull-fixes/2`]: { ...fix, asked },
      [`${DRY_RUNS}${SCOPE}/pulls/3`]: { format: 1, basis: 1 },
    };
    for (const [key, value] of Object.entries({
      ...shorn,
      ...kept,
      [DRY_RUNS + FIRST]: { format: 1, basis: 1 },
    }))
      await edit(key, () => value);
    expect((await prune()).json()).toMatchObject({ pulls: 2, unreadable: [] });
    const after = await documentsIn(path);
    for (const [key, value] of Object.entries(shorn))
      expect(after[key]).toEqual({ ...value, log: [], prunedOn: "2030-01-01" });
    expect(after).toMatchObject(kept);
    expect(Object.keys(after)).not.toContain(DRY_RUNS + FIRST);
  });

  test("yields to a run that writes meanwhile", async () => {
    const { path, edit } = aCopy();
    const store = openSqliteStore(path);
    const put: typeof store.put = async (key, ...rest) => {
      if (key === FIRST) await edit(key, overview({ title: "Theirs" }));
      return store.put(key, ...rest);
    };
    const pruning = new Pruning({ ...store, put }, { before: LATER, now: LATER, dryRun: false });
    await pruning.repository(SCOPE);
    expect(await pruning.finish()).toMatchObject({ pulls: 1, overtaken: 1 });
    expect((await store.get(FIRST)).value).toMatchObject({ overview: { title: "Theirs" }, reviews: [{}] });
    await store.close();
  });

  test.each([
    [["--older-than", "soon"], "no number of days"],
    [["--older-than", "-1"], "no number of days"],
    [["--repo", "acme/other"], "never run on it"],
  ])("refuses %j", async (flags, problem) => {
    expect(await aCopy().prune(...flags)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(problem),
    });
  });

  test("on a full git ref, the Action and doctor name the command, and it makes room", async () => {
    const { repository, env, on, command } = await anActionStory(stage);
    repository.record.id = known.id;
    env.REEVE_STATE_KEY = STATE_KEY;
    const forge = await repository.forge();
    const seal = new Seal(parseStateKey(STATE_KEY), forge.repository);
    const state = seal.open(read("git-ref.txt").toString());
    const noise = randomBytes(STATE_LIMIT).toString("base64");
    const padded = (length: number) => ({
      ...state,
      documents: state.documents.map(([key, json]): [string, string] => {
        if (key !== FIRST) return [key, json];
        const record = JSON.parse(json);
        record.log[0].detail = noise.slice(0, length);
        return [key, JSON.stringify(record)];
      }),
    });
    const guess = Math.round(0.985 * STATE_LIMIT);
    const text = seal.close(
      padded(Math.floor(((STATE_LIMIT - 60) * guess) / seal.sizeOf(padded(guess))) - 100),
    );
    await forge.stateRef.swap(undefined, text);
    const tip = repository.record.refs.get(STATE_REF);

    await repository.openPull({ files: A_FIX });
    const cure = `reeve store prune --repo ${repository.slug}`;
    const full = await on(SCHEDULED);
    expect(full.log).toMatch(new RegExp(`::warning.*of 16 MB.*${cure}[^]*::error.*outgrown.*${cure}`));
    const local = (args: string[]) =>
      command([...args, "--repo", repository.slug], { env, now: () => LATER });
    expect((await command(["doctor", repository.slug], { env })).stdout).toContain(cure);

    const dry = (await local([...PRUNE, "--dry-run"])).json();
    expect(repository.record.refs.get(STATE_REF)).toBe(tip);
    expect(counts((await local(PRUNE)).json())).toEqual(counts(dry));
    expect(dry).toMatchObject({ pulls: 2, gitRef: { bytesBefore: text.length } });
    expect((await openGitRefStore(forge, STATE_KEY)).size()).toBeLessThan(20_000);
    expect(await on(SCHEDULED)).toMatchObject({ code: 0, log: expect.not.stringContaining("::warning") });
  });
});

test("what was pruned comes back with its holds, and is neither answered nor counted again", async () => {
  const { repository, greenPull, run, command, model, wait, env } = await aStory(stage);
  await run();
  model.next(approval({ findings: [A_NIT] }));
  const merged = await greenPull({ files: { ...A_FIX, "a.ts": "one\n" } });
  await run();
  model.next(objection({ path: "b.ts", quote: "two" }));
  const objected = await greenPull({ files: { "b.ts": "two\n" } });
  await objected.comment("/reeve explain");
  await run();
  const held = await greenPull({ files: { "c.md": "three\n" } });
  await held.comment("/reeve hold");
  await run();
  model.always(converses);
  const issue = await repository.openIssue();
  await run();
  for (const item of [objected, held, issue]) await item.close();
  await run();
  await run();

  const prune = async () => (await command(PRUNE)).json();
  const later = new Date(Date.now() + 91 * DAYS * 60_000);
  const day = (ahead) => new Date(Date.now() + ahead * DAYS * 60_000).toISOString().slice(0, 10);
  const periods = [{ since: day(-1), until: day(1) }, { since: day(2) }];
  const figures = async () => [
    (await command(["stats", "--json"])).json(),
    ...(await Promise.all(
      periods.flatMap((period) => [
        command([
          "stats",
          "--json",
          ...Object.entries(period).flatMap(([name, at]) => [`--${name}`, at]),
        ]).then((result) => result.json()),
        aDashboard(env.REEVE_STORE, () => later).source(`/stats?${new URLSearchParams(period)}`),
      ]),
    )),
    (await command(["trust", "export", "--repo", repository.slug], { now: () => later })).json(),
  ];
  expect(await prune()).toMatchObject({ pulls: 0, issues: 0 });
  wait(91 * DAYS);
  const before = await figures();
  expect(before[0].repositories[0].findings).toMatchObject({ ignored: 1 });
  expect(await prune()).toMatchObject({ pulls: 3, issues: 1 });
  expect(await figures()).toEqual(before);
  for (const [path, { number }] of Object.entries({ pulls: merged, issues: issue })) {
    expect((await command(["explain", `${repository.slug}#${number}`])).stdout).toContain("Pruned on");
    expect(await aDashboard(env.REEVE_STORE).read(`/${path}/${number}`)).toContain("Pruned on");
  }

  // An order about lessons is what brings a merged pull request another look.
  wait(-91 * DAYS);
  await merged.comment("/reeve remember Widths are in pixels.");
  await run();
  expect(await figures()).toEqual(before);
  const { history } = (await command(["explain", `${repository.slug}#${merged.number}`, "--json"])).json();
  expect(history).not.toEqual([]);
  expect(JSON.stringify(history)).not.toContain("for trust");

  const comments = () =>
    Promise.all([objected, held, issue].map(async (one) => (await one.view()).reeveComments.length));
  const [said, asked] = [await comments(), model.requests.length];
  model.always(approval());
  for (const item of [objected, held, issue]) await item.reopen();
  await run();
  expect([(await objected.view()).state, (await held.view()).state]).toEqual(["open", "open"]);
  expect(await comments()).toEqual(said);
  await objected.close();
  const again = await objected.withSameHead("develop");
  await run();
  expect(await again.view()).toMatchObject({ state: "open" });
  expect((await command(["explain", `${repository.slug}#${again.number}`, "--json"])).json().decision).toBe(
    "request-changes",
  );
  expect(model.requests.length).toBe(asked);
});
