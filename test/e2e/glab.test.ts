import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { aFolder } from "../support/git.ts";
import { aGitLabProject } from "../support/gitlab/fixture.ts";

// GitLab's own client decodes every reply into its types, and encodes paths and pages in its own way.
test("the real glab works a merge request and an issue on the fake GitLab", async () => {
  const { stage, fake, world, repo, pr } = await aGitLabProject();
  world.tokens.set("of-maintainer", { user: world.user("maintainer"), scopes: ["api"] });
  const home = aFolder();
  const { host, hostname } = new URL(stage.url);
  const hosts = { [hostname]: { api_protocol: "http", api_host: host, token: "of-maintainer" } };
  const config = { host: hostname, check_update: false, telemetry: false, no_prompt: true, hosts };
  writeFileSync(join(home, "config.yml"), JSON.stringify(config), { mode: 0o600 });
  // With the fake as its proxy, no request can leave the machine.
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    GLAB_CONFIG_DIR: home,
    HTTPS_PROXY: stage.url,
    NO_COLOR: "1",
  };
  const run = async (...args: string[]) =>
    (await promisify(execFile)("glab", args, { env, cwd: home })).stdout;
  const glab = (...args: string[]) => run(...args, "--repo", repo.slug);
  const json = async (...args: string[]) => JSON.parse(await glab(...args, "--output", "json"));

  await pr.setCheck("build", "success");
  await pr.startThread({ path: "a.txt", line: 1, body: "Why two?" });
  const { head } = await pr.view();
  expect(await json("mr", "list")).toMatchObject([{ iid: 1, sha: head, author: { username: "writer" } }]);
  expect(await json("mr", "view", "1")).toMatchObject({
    detailed_merge_status: "mergeable",
    diff_refs: { head_sha: head },
    head_pipeline: { status: "success" },
  });
  expect(await glab("mr", "view", "1", "--comments")).toContain("Why two?");
  expect(await glab("mr", "diff", "1")).toContain("-one\n+two");
  expect(await json("ci", "get", "--branch", pr.branch)).toMatchObject({
    sha: head,
    jobs: [{ name: "build" }],
  });

  await glab("issue", "create", "--title", "Too wide", "--description", "See.", "--label", "bug", "--yes");
  await glab("issue", "note", "1", "--message", "Done.\n/close");
  expect(await json("issue", "view", "1")).toMatchObject({ state: "closed", labels: ["bug"] });
  expect(await pr.view()).toMatchObject({ state: "open", labels: [] });

  await repo.createLabels(Array.from({ length: 120 }, (_, index) => `label ${index}`));
  const pages = await run("api", "--paginate", `projects/${encodeURIComponent(repo.slug)}/labels`);
  expect(pages.match(/"name":/g)).toHaveLength(121);

  await glab("mr", "update", "1", "--label", "bug");
  await glab("mr", "approve", "1", "--sha", head);
  await repo.commit("develop", { "b.txt": "new\n" });
  await glab("mr", "rebase", "1");
  const merge = (sha: string) =>
    glab("mr", "merge", "1", "--sha", sha, "--squash", "--auto-merge=false", "--yes");
  await expect(merge(head)).rejects.toThrow("409");
  await merge((await pr.view()).head);
  expect(await pr.view()).toMatchObject({ state: "merged", labels: ["bug"] });
  expect(await repo.read("develop", "a.txt")).toBe("two\n");

  // It sends two parameters that GitLab does not declare, and ignores.
  const isExpected =
    /discussions: request has the unknown field sort|pipeline_id: request has the unknown field ref/;
  expect(fake.violations.splice(0).filter((one) => !isExpected.test(one))).toEqual([]);
});
