import { existsSync, readFileSync } from "node:fs";
import Database from "libsql";
import { afterAll, beforeAll, expect, test } from "vitest";
import { storeFromEnv } from "../../src/adapters/store/from-env.ts";
import { STATE_REF } from "../../src/domain/state-ref.ts";
import { storedUnder } from "../../src/engine/documents.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { converses } from "../support/issue-answers.ts";
import { approval } from "../support/scripted-model.ts";
import { A_FIX, aStory } from "../support/story.ts";
import { STATE_KEY } from "./released.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

/** A store in use, and work waiting: a pull request that has turned green, and an issue with an answer. */
async function aStoreInUse(kind: string) {
  const story = await aStory(stage);
  const { repository, model, env, cwd } = story;
  if (kind === "git-ref") Object.assign(env, { REEVE_STORE: kind, REEVE_STATE_KEY: STATE_KEY });
  model.always((request) => ("malicious" in request.schema.properties ? approval() : converses(request)));
  const [pull, issue] = [await repository.openPull({ files: A_FIX }), await repository.openIssue()];
  await story.run();
  await pull.setCheck("ci", "success");
  await issue.comment("Version 2.");
  const { refs } = repository.record;
  const state = () => String(refs.get(STATE_REF).files.get("state").bytes);
  const files = () => ["", "-wal"].map((end) => env.REEVE_STORE + end).filter(existsSync);
  const open = async () => storeFromEnv(env, cwd, { forge: await repository.forge() });
  /** Empties the log too, so that no connection that closes late moves its pages into the file. */
  function change(sql = "") {
    const database = new Database(env.REEVE_STORE);
    database.exec(`${sql}; PRAGMA wal_checkpoint(TRUNCATE)`);
    database.close();
  }
  return {
    ...story,
    pull,
    issue,
    open,
    bytes: () =>
      kind === "git-ref"
        ? state()
        : files()
            .map((file) => readFileSync(file, "base64"))
            .join(""),
    raiseVersion() {
      if (kind !== "git-ref") return change("PRAGMA user_version = 99");
      refs.set(STATE_REF, stage.fake.world.git.edit(undefined, { state: state().replace(/\d+/, "99") }));
    },
    async raiseFormat(keys = /./) {
      const store = await open();
      for await (const { key, value, version } of storedUnder(store, ""))
        if (keys.test(key)) await store.put(key, { ...value, format: 99 }, version);
      await store.close();
      if (kind !== "git-ref") change();
    },
  };
}

test.each([
  ["SQLite", "version"],
  ["SQLite", "format"],
  ["git-ref", "version"],
  ["git-ref", "format"],
])("a %s store with a newer %s gets one error, and not a byte of it changes", async (kind, what) => {
  const story = await aStoreInUse(kind);
  const { command, bytes, tap, model, repository, pull } = story;
  await (what === "version" ? story.raiseVersion() : story.raiseFormat());
  const traces = () => [bytes(), tap.writes().length, model.requests.length];
  const [before, { slug }] = [traces(), repository];
  for (const args of [
    ["run", slug],
    ["stats", slug],
    ["explain", `${slug}#${pull.number}`],
    ["trust", "block", "writer", "--repo", slug],
  ]) {
    const { code, stdout, stderr } = await command(args);
    const errors = (stdout + stderr).match(/a newer Reeve wrote.*Upgrade Reeve/g);
    expect([code, errors?.length], `${args[0]}: ${stdout}${stderr}`).toEqual([2, 1]);
  }
  expect(traces()).toEqual(before);
});

test.each([
  ["pulls", "pull", { state: "open" }],
  ["merges", "pull", { state: "open" }],
  ["trust/account", "pull", { state: "open" }],
  ["issues", "issue", { reeveComments: { length: 1 } }],
  ["spend", "issue", { reeveComments: { length: 1 } }],
])("a newer document under %s, among current ones, is kept and holds the %s", async (name, item, view) => {
  const story = await aStoreInUse("SQLite");
  const { id } = story.repository.record;
  const store = await story.open();
  const prefix = `${new URL(story.tap.url).host}/${id}/${name}`;
  if (name === "merges") await store.put(prefix, {}, undefined);
  await story.raiseFormat(new RegExp(`/${id}/${name}`));
  const before = await store.list(prefix);
  const { code, stdout, stderr } = await story.command(["run", story.repository.slug]);
  expect(stdout + stderr).toMatch(/a newer Reeve wrote it.*Upgrade Reeve/);
  expect(code).toBe(3);
  expect(await store.list(prefix)).toEqual(before);
  expect(await story[item].view()).toMatchObject(view);
  await store.close();
});
