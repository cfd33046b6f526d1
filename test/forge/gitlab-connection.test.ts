import { expect, test } from "vitest";
import { sitesOf } from "../../src/adapters/forge/from-env.ts";
import { VERDICT_CHECK } from "../../src/domain/own.ts";
import { reeve } from "../support/cli.ts";
import { aFolder } from "../support/git.ts";
import { aGitLab, aGitLabProject } from "../support/gitlab/fixture.ts";

const GITLAB_URL = "https://code.example/gitlab/api/v4";

test.each([
  [{}, ["github.com"]],
  [{ GITLAB_TOKEN: "t" }, ["github.com", "gitlab.com"]],
  [{ GITLAB_URL }, ["code.example/gitlab", "github.com"]],
  [{ GITLAB_URL, GITEA_URL: "https://tea.example" }, ["tea.example", "code.example/gitlab", "github.com"]],
])("with %j, the sites are %j, and a bare name is on the first", (env, sites) => {
  expect(sitesOf(env).map(({ host, pathPrefix }) => host + pathPrefix)).toEqual(sites);
});

test("status reads a merge request below a sub-path, and writes nothing", async () => {
  const { repo, pr, fake } = await aGitLabProject({ pathPrefix: "/gitlab" });
  await pr.setCheck("build", "failure");
  await pr.review("request-changes", "maintainer", "");
  const { stdout, stderr } = await reeve(["status", pr.url], { env: repo.env(), cwd: aFolder() });
  expect(stdout, stderr).toMatch(/build failed/);
  expect(stdout).toMatch(/maintainer/);
  expect(fake.requests.filter(({ isWrite }) => isWrite)).toEqual([]);
});

test.each([
  [{ GITLAB_TOKEN: "" }, "", 2, "GITLAB_TOKEN: it is not set"],
  [{ GITLAB_TOKEN: "expired" }, "", 3, "has not expired"],
  [{}, "-absent", 2, "no such project"],
])("%j%s is one clear error", async (env, suffix, code, words) => {
  const { repo } = await aGitLabProject();
  const result = await reeve(["status", `${repo.slug}${suffix}!1`], {
    env: { ...repo.env(), ...env },
    cwd: aFolder(),
  });
  expect(result).toMatchObject({ code, stderr: expect.stringContaining(words) });
});

test("requiring the check requires a pipeline, and says what that cannot promise", async () => {
  const { forge, repo } = await aGitLab();
  const plan = () => forge.protection.plan("develop", VERDICT_CHECK);
  expect(await plan()).toMatchObject({
    changes: { length: 2 },
    warnings: [expect.stringContaining("by name")],
  });
  expect(await forge.protection.require("develop", VERDICT_CHECK)).toEqual({ done: true });
  expect(repo.record.settings.only_allow_merge_if_pipeline_succeeds).toBe(true);
  expect(await plan()).toMatchObject({ present: ["Pipelines must succeed."], changes: [] });
  await expect(forge.protection.plan("absent", VERDICT_CHECK)).rejects.toThrow("no branch");
});
