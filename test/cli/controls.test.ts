import { tmpdir } from "node:os";
import { Readable } from "node:stream";
import { describe, expect, test } from "vitest";
import { reeve } from "../support/cli.ts";
import { aGitHub } from "../support/github/fixture.ts";

const VERDICT = "Agent Review Verdict";

async function aRepository(options = {}) {
  const github = await aGitHub(options);
  const { repo, fake } = github;
  const run = ([command, ...flags], typed = undefined, isTTY = typed !== undefined) =>
    reeve(
      [command, repo.slug, ...flags],
      { env: repo.env(), cwd: tmpdir(), isTTY },
      { stdin: () => Object.assign(Readable.from(typed ? [Buffer.from(typed)] : []), { isTTY }) },
    );
  return { ...github, run, writes: () => fake.requests.filter(({ isWrite }) => isWrite).length };
}

describe("pause", () => {
  test.each([[["resume"]], [["pause", "--off"]]])("is ended by %j", async (ending) => {
    const { run, forge, repo, writes } = await aRepository();
    expect(await run(["pause"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining(`reeve resume ${repo.slug}`),
    });
    expect((await run(["pause"])).stdout).toContain("already paused");
    expect(await forge.pause.isOn()).toBe(true);
    expect((await run(ending)).stdout).toContain("no longer paused");
    expect((await run(ending)).stdout).toContain("was not paused");
    expect([await forge.pause.isOn(), writes()]).toEqual([false, 2]);
  });

  test("is not claimed by a token that can only read", async () => {
    const { run, repo, world } = await aRepository();
    repo.record.access.delete(world.user("reeve-bot"));
    expect(await run(["pause"])).toMatchObject({
      code: 3,
      stdout: "",
      stderr: expect.stringContaining("issues=write"),
    });
  });
});

describe("protect", () => {
  test("shows the change, makes it once, and keeps the rest", async () => {
    const { run, repo, snapshot, writes } = await aRepository();
    await repo.protect("develop", {
      checks: ["ci"],
      approvals: 2,
      upToDate: true,
      ruleset: [{ context: "lint" }],
    });
    expect((await run(["protect", "--branch", "develop"])).stdout).toMatchInlineSnapshot(`
      "develop of maintainer/project-1, now
        Requires the check "ci".
        Requires the check "lint".
        Requires a pull request. Approvals needed: 2.
        Requires a pull request to be up to date.

      What changes
        A new ruleset, "Reeve on develop", requires the check "Agent Review Verdict".
        GitHub then refuses a direct push too, unless its commit has passed that check.
        Admins may bypass the new ruleset. Reeve never does.

      Take note
        Reeve is not an App here, so anyone with write access can set a check of that name.

      Nothing was changed. To make the change, add --yes.
      "
    `);
    expect(writes()).toBe(0);
    const apply = async () => (await run(["protect", "--branch", "develop", "--yes", "--json"])).json();
    expect(await apply()).toMatchObject({ branch: "develop", result: "required" });
    expect(await apply()).toMatchObject({ result: "already-required", changes: [] });
    expect(writes()).toBe(1);
    expect(await snapshot()).toMatchObject({
      requiredChecks: [{ name: "ci" }, { name: "lint" }, { name: VERDICT }],
      reviewDecision: "required",
    });
  });

  test.each([
    ["y\n", true, 1],
    ["Yes\r\n", true, 1],
    ["\n", true, 0],
    ["yesterday\n", true, 0],
    ["", true, 0],
    ["y\n", false, 0],
  ])("the answer %j, on a terminal: %s", async (typed, isTTY, expected) => {
    const { run, repo } = await aRepository();
    const { code, stderr } = await run(["protect"], typed, isTTY);
    expect([code, stderr.includes("[y/N]")]).toEqual([0, isTTY]);
    expect(repo.record.protections.get("main")?.ruleset ?? []).toHaveLength(expected);
  });

  test("an App is told what it lacks, and then pins the check to itself", async () => {
    const { run, repo, world, forge, snapshot } = await aRepository({ as: "app" });
    await repo.protect("develop", { checks: [VERDICT] });
    const apply = () => run(["protect", "--branch", "develop", "--yes"]);
    expect(await apply()).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("Administration permission"),
    });
    repo.record.access.set(world.app("reeve").bot, "admin");
    expect((await apply()).stdout).toContain("is now required");
    expect((await snapshot()).requiredChecks).toContainEqual({ name: VERDICT, appId: forge.appId });
    expect((await apply()).stdout).toContain("already required");
  });

  test("warns of a rule that wants the check from another App", async () => {
    const { run, repo } = await aRepository();
    await repo.protect("main", { ruleset: [{ context: VERDICT, integrationId: 15368 }] });
    expect((await run(["protect", "--json"])).json().warnings).toEqual([
      expect.stringContaining("App 15368"),
    ]);
  });

  test.each(["absent", "release/*", "", ".."])("there is no branch %j", async (branch) => {
    const { run } = await aRepository();
    expect(await run(["protect", "--branch", branch, "--yes"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("there is no branch"),
    });
  });
});
