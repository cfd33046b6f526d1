import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { maskFor } from "../../src/app/output.ts";
import { locateTarget, repositoryAddress } from "../../src/app/target.ts";
import { reeve } from "../support/cli.ts";
import { aFolder, aRepository } from "../support/git.ts";
import { aGitLabProject } from "../support/gitlab/fixture.ts";
import { LEVELS } from "../support/gitlab/state.ts";
import { approval, startScriptedModel } from "../support/scripted-model.ts";
import { startServer } from "../support/serve.ts";
import { A_FIX } from "../support/story.ts";

const JOB = ".gitlab/reeve-job.yml";
const INIT = "init --yes --offline --image registry.example/reeve:1";
const GUARDED = { protected: true, masked: true, environment_scope: "reeve" };

test("a new user goes from init to a merge, and sees it in trust, replay, stats and the dashboard", async () => {
  const base = { "src/widget.ts": "export const width = 1;\n" };
  const { repo, pr, world } = await aGitLabProject({ pathPrefix: "/git", base, files: A_FIX });
  const model = await startScriptedModel();
  onTestFinished(() => model.stop());
  model.always(() => approval());
  const { root: cwd, git } = aRepository();
  git("remote", "add", "origin", `git@127.0.0.1:${repo.slug}.git`);
  const env = { ...repo.env(), ...model.env(), REEVE_STORE: join(aFolder(), "reeve.db") };
  // The fake's clock runs ahead, and trust counts nothing from the future.
  const now = () => new Date(world.now());
  const say = async (line: string) => (await reeve(line.split(" "), { env, cwd }, { now })).stdout;

  await say(`${INIT} --mode autonomous --merge-into develop`);
  const written = [".gitlab/reeve.yml", JOB, ".gitlab-ci.yml"];
  const files = written.map((path) => [path, readFileSync(join(cwd, path), "utf8")]);
  await repo.commit("main", { ...Object.fromEntries(files), ".gitlab/CODEOWNERS": "[Core] @acme\nsrc/\n" });
  await pr.setCheck("build", "success");
  expect(await say("doctor")).toMatch(/fault +workflow .* no schedule on main/);
  repo.record.schedules = [{ ref: "refs/heads/main", active: true }];
  repo.record.variables.set("GITLAB_TOKEN", "x").set("REEVE_STORE", "x");
  repo.record.variableSettings = { GITLAB_TOKEN: GUARDED, REEVE_STORE: GUARDED };
  const healthy = await say("doctor");
  expect(healthy).toContain(`${JOB} runs Reeve on a schedule.`);
  expect(healthy).toContain("Nothing was found that keeps a good pull request from merging.");

  expect(await say("review !1")).toContain("Decision: APPROVE");
  const project = `${world.webUrl}/${repo.slug}`;
  await say(`run ${project}`);
  expect(await say(`status ${repo.slug}!1`)).toContain("src/widget.ts needs the approval of acme");
  await pr.review("approve", "maintainer");
  await say(`run ${repo.slug}`);
  expect(await say(`explain ${project}/-/merge_requests/1/diffs`)).toMatch(/^!1 .*\nmerged/);

  expect(await say("trust show writer")).toContain("!1 merged");
  expect(await say("replay --last 1 --yes")).toContain(`Replay of ${repo.slug}: 1 pull request`);
  expect(await say(`stats ${project}`)).toContain("1 (1 by Reeve)");
  const server = await startServer([repo.slug], { env, cwd });
  const page = await (await fetch(`${server.url}/pulls/1`)).text();
  expect(page).toContain(`href="${project}/-/merge_requests/1"`);
  expect(page).toMatch(/merge request(<\/span>)? !1/);
});

test("the job joins a pipeline's own stage, runs alone on a schedule, and leaves that pipeline as it is", async () => {
  const cwd = aFolder();
  const pipeline = "stages: [.pre, build]\n";
  writeFileSync(join(cwd, ".gitlab-ci.yml"), pipeline);
  const { stdout } = await reeve([...INIT.split(" "), "--force"], { cwd });
  expect(stdout).toContain(`- local: ${JOB}`);
  expect(readFileSync(join(cwd, ".gitlab-ci.yml"), "utf8")).toBe(pipeline);
  expect(parse(readFileSync(join(cwd, JOB), "utf8")).reeve).toMatchObject({
    stage: "build",
    rules: [{ if: expect.stringMatching(/"schedule" && .*DEFAULT_BRANCH$/) }],
    resource_group: "reeve",
    environment: { name: "reeve" },
    variables: { GIT_STRATEGY: "none", REEVE_STORE: "" },
  });
});

test.each([
  ["run a/b/c", { GITLAB_CI: "true", REEVE_STORE: "" }, "a job's disk does not last"],
  ["status a/b/c!1", { CI_JOB_TOKEN: "dummy" }, "a CI job's own token"],
  ["issue a/b/c!1", {}, "write '!123' for a pull request and '#123' for an issue"],
  ["init --yes --action a/b@c", {}, "Use --image"],
  ["init --yes --image $(id)", {}, "does not name an image"],
])("`%s` is refused with %j", async (line, more, said) => {
  const { repo } = await aGitLabProject();
  const { code, stderr } = await reeve(line.split(" "), { env: { ...repo.env(), ...more }, cwd: aFolder() });
  expect([code, stderr]).toEqual([2, expect.stringContaining(said)]);
});

test.each([
  ["acme/app!7", "gitlab.com"],
  ["acme/web/app!7", "gitlab.com"],
  ["https://gitlab.com/acme/app/-/merge_requests/7", "gitlab.com"],
  ["acme/app#7", "github.com"],
])("with only a token for GitLab, %s is on %s", async (target, site) => {
  const { address, number } = await locateTarget(
    { env: { GITLAB_TOKEN: "dummy" }, cwd: aFolder() },
    target,
    {},
  );
  expect([address.site.host, address.name, number]).toEqual([site, "app", 7]);
});

test("a subgroup without a GitLab says what to set", async () => {
  const found = repositoryAddress({ env: {}, cwd: aFolder() }, "acme/web/app");
  await expect(found).rejects.toMatchObject({ cure: expect.stringContaining("GITLAB_TOKEN") });
});

test("the token is masked", async () => {
  const token = "plain-words-of-no-format";
  expect(await maskFor({ env: { GITLAB_TOKEN: token } })(`sent ${token}`)).not.toContain(token);
});

const POLICY = { ".gitlab/reeve.yml": "mode: autonomous\nmerge: { branches: [main], noCi: true }\n" };
const WITH_JOB = { [JOB]: "reeve: {}\n", ".gitlab-ci.yml": `include: ${JOB}\n` };
const token = ({ world }, more) => Object.assign(world.tokens.get("dummy"), more);
const role = ({ world, stage }, level) => world.group("acme").members.set(stage.reeve, level);
const set = ({ repo }, settings) => Object.assign(repo.record.settings, settings);
const variable = ({ repo: { record } }, settings) => {
  record.variables.set("GITLAB_TOKEN", "x");
  record.variableSettings = { GITLAB_TOKEN: { ...GUARDED, ...settings } };
};

test.each([
  ["fault", "lacks the scope api", (it) => token(it, { scopes: ["read_api"] })],
  ["ok", "expires on 2999-01-01", (it) => token(it, { expiresAt: "2999-01-01T00:00:00Z" })],
  ["fault", "below Developer", (it) => role(it, LEVELS.reporter)],
  ["fault", "may not merge into main", (it) => role(it, LEVELS.developer)],
  ["warning", "main is not protected", (it) => it.repo.record.protections.clear()],
  ["warning", "squash into rebase", (it) => set(it, { squash_option: "never", merge_method: "ff" })],
  ["fault", "no CI makes one", (it) => set(it, { only_allow_merge_if_pipeline_succeeds: true })],
  ["warning", "approving reviews (2)", (it) => it.repo.protect("main", { approvals: 2 })],
  ["fault", "no pipeline includes it", () => {}, { ...WITH_JOB, ".gitlab-ci.yml": "a: {}\n" }],
  ["fault", "a merge request's pipeline can read it", (it) => variable(it, { protected: false }), WITH_JOB],
  ["warning", "every job on a protected branch", (it) => variable(it, { environment_scope: "*" }), WITH_JOB],
])("doctor notes the %s: %s", async (state, message, arrange, files = {}) => {
  const staged = await aGitLabProject({ base: { ...POLICY, ...files } });
  await arrange(staged);
  const cwd = aFolder();
  const env = { ...staged.repo.env(), REEVE_STORE: join(cwd, "reeve.db") };
  const { checks } = (await reeve(["doctor", staged.repo.slug, "--json"], { env, cwd })).json();
  expect(checks).toContainEqual(
    expect.objectContaining({ state, message: expect.stringContaining(message) }),
  );
});
