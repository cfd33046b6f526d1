import { expect, onTestFinished, test } from "vitest";
import { VERDICT_CHECK } from "../../src/domain/own.ts";
import { spawnReeve } from "../support/cli.ts";
import { aFolder } from "../support/git.ts";
import { useGitea } from "../support/gitea/use-gitea.ts";
import { startScriptedModel } from "../support/scripted-model.ts";

const setUp = useGitea({ onAccessToken: true });

test("doctor finds a sound set-up healthy, and then each fault that is put in", async () => {
  const { repo, forge, api, stage } = await setUp({
    "a.txt": "one\n",
    ".forgejo/reeve.yml": "mode: autonomous\nmerge: { branches: [main] }\n",
    ".forgejo/CODEOWNERS": "a.txt @maintainer\n",
    ".forgejo/workflows/ci.yml": "on: pull_request\n",
  });
  const model = await startScriptedModel();
  onTestFinished(() => model.stop());
  async function examine(more = {}) {
    const env = { ...repo.env(), ...model.env(), ...more };
    const { code, stdout } = await spawnReeve(["doctor", repo.slug, "--json"], { env, cwd: aFolder() }).ended;
    const { canMerge, checks } = JSON.parse(stdout);
    const said = (wanted) => checks.filter(({ state }) => state === wanted).map(({ message }) => message);
    return { code, canMerge, faults: said("fault"), warnings: said("warning"), skipped: said("skipped") };
  }
  const like = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

  await repo.protect("main", { checks: [VERDICT_CHECK] });
  expect(await examine()).toEqual({
    code: 0,
    canMerge: true,
    faults: [],
    warnings: like(/does not tell/, /called no tool/, /assumed price/),
    skipped: [],
  });

  await forge.pause.set(true);
  await api("PATCH", "", {
    has_pull_requests: true,
    allow_squash_merge: false,
    default_merge_style: "merge",
  });
  expect(await examine({ GITEA_TOKEN: stage.cast.writer.token, REEVE_STORE: "git-ref" })).toMatchObject({
    code: 1,
    canMerge: false,
    faults: like(/no admin/, /needs GitHub/, /paused/, /method squash/, /paused/, /token cannot/),
  });
});

test("doctor finds external CI with no pull request open, and the CODEOWNERS that Gitea does not follow", async () => {
  const { stage } = await setUp();
  const repo = await stage.createRepository({
    "billing/a.txt": "one\n",
    ".gitea/reeve.yml": "mode: autonomous\nmerge: { branches: [main], sensitivePaths: [biling/] }\n",
    ".gitea/CODEOWNERS": "billing/.* @a\nbilling/ @b\n",
    ".github/CODEOWNERS": "* @a\n",
  });
  const model = await startScriptedModel();
  onTestFinished(() => model.stop());
  async function examine() {
    const env = { ...repo.env(), ...model.env() };
    return JSON.parse(
      (await spawnReeve(["doctor", repo.slug, "--json"], { env, cwd: aFolder() }).ended).stdout,
    );
  }

  const { checks, ...outlook } = await examine();
  expect(outlook).toEqual({ healthy: true, canMerge: null });
  expect(checks.filter(({ check }) => check === "policy").map(({ message }) => message)).toEqual(
    [
      "is valid",
      "`biling/` matches no file",
      "Gitea ignores .github/CODEOWNERS",
      "line 2: Gitea skips or misreads",
    ].map((text) => expect.stringContaining(text)),
  );

  const pull = await repo.openPull({ files: { "b.txt": "two\n" } });
  await pull.setCheck("build", "success");
  await pull.merge();
  expect(await examine()).toMatchObject({ healthy: true, canMerge: true });
});
