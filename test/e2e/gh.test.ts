import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { reeve } from "../support/cli.ts";
import { aGitHub } from "../support/github/fixture.ts";
import { cleanGhEnv, ghPrView } from "../support/github/gh.ts";

const FIELDS = `number url title body state isDraft author labels createdAt updatedAt headRefOid headRefName
  baseRefName comments reviews latestReviews reviewDecision statusCheckRollup mergeable mergeStateStatus`.split(
  /\s+/,
);

const CI = "github-actions[bot]";
const FINDING = "## Blocking issues\n\n- `a.txt:1` must be fixed: the retry loop never ends.";

type Scene = Awaited<ReturnType<typeof aGitHub>>;

const STORIES: [string, string, string[], (scene: Scene) => Promise<unknown>][] = [
  ["a conflict", "P0", ["conflict"], ({ repo }) => repo.commit("develop", { "a.txt": "other\n" })],
  [
    "a failed run and a failed status",
    "P0",
    ["check", "check"],
    async ({ pr }) => {
      pr.addRun("test", "success");
      pr.addRun("test", "failure");
      await pr.setCheck("deploy", "failure");
    },
  ],
  [
    "a failed run that is queued again",
    "P2",
    ["pending"],
    async ({ pr }) => {
      pr.addRun("test", "failure");
      pr.addRun("test", null);
    },
  ],
  [
    "changes requested, then a remark",
    "P0",
    ["changes-requested"],
    async ({ pr }) => {
      await pr.review("request-changes");
      await pr.review("comment");
    },
  ],
  [
    "objections from a bot and a person",
    "P1",
    ["ci-comment", "human-comment"],
    async ({ pr }) => {
      await pr.comment(FINDING, CI);
      await pr.comment("Do not merge this until the migration is written.");
    },
  ],
  ["a draft", "P2", ["draft"], ({ pr }) => pr.edit({ draft: true })],
  ["a missing approval", "P2", ["approvals"], ({ repo }) => repo.protect("develop", { approvals: 1 })],
  [
    "problems that were all put right",
    "P3",
    [],
    async ({ pr }) => {
      pr.addRun("test", "failure");
      pr.addRun("test", "success");
      await pr.comment(FINDING, CI);
      await pr.comment("All checks passed. No issues found.", CI);
      pr.hideComment(await pr.comment("Do not merge.", "writer"));
      await pr.review("request-changes");
      await pr.review("approve");
    },
  ],
];

/** gh drops `[bot]` from the login on a comment. */
const blockersOf = (report) =>
  report.blockers.map(({ priority, kind, source, issues }) => ({
    priority,
    kind,
    source: source.replace("[bot]", ""),
    issues,
  }));

test.each(STORIES)("gh's output and the direct call agree on %s", async (_name, priority, kinds, act) => {
  const scene = await aGitHub();
  const { repo, pr, fake } = scene;
  await act(scene);
  const { HOME: cwd } = await cleanGhEnv();

  const stdin = await ghPrView(repo, pr.number, FIELDS);
  const before = fake.requests.length;
  const piped = await reeve(["status", "--from", "-", "--json"], { cwd, stdin });
  const direct = await reeve(["status", `${repo.slug}#${pr.number}`, "--json"], { cwd, env: repo.env() });

  expect(fake.requests.length - before).toBe(1);
  expect(direct.json()).toMatchObject({ priority, blockers: kinds.map((kind) => ({ kind })) });
  expect([piped.code, piped.json().priority]).toEqual([direct.code, priority]);
  expect(blockersOf(piped.json())).toEqual(blockersOf(direct.json()));
});

test("with no token variable, the token that gh is signed in with is used", async () => {
  const { stage, repo, pr } = await aGitHub();
  const { GITHUB_TOKEN: token, ...address } = repo.env();
  const clean = await cleanGhEnv();
  const status = (more = {}) =>
    reeve(["status", `${repo.slug}#${pr.number}`], {
      cwd: clean.HOME,
      env: { ...clean, ...address, ...more },
    });
  expect(await status()).toMatchObject({ code: 2, stderr: expect.stringContaining("gh auth login") });

  // A settings file with no version would make gh ask the forge who the user is.
  await writeFile(join(clean.GH_CONFIG_DIR, "config.yml"), 'version: "1"\n');
  await writeFile(
    join(clean.GH_CONFIG_DIR, "hosts.yml"),
    `"${new URL(stage.url).host}":\n  oauth_token: ${token}\n`,
  );
  expect(await status()).toMatchObject({ code: 0 });
  expect(await status({ GH_TOKEN: "expired" })).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("401"),
  });
});
