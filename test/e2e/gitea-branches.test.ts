import { expect, test } from "vitest";
import { openGitea } from "../../src/adapters/forge/gitea/open.ts";
import { cloneOf } from "../support/gitea/clone.ts";
import { useGitea } from "../support/gitea/use-gitea.ts";

const setUp = useGitea();
const BRANCH = "reeve/train/1";

/** Each script makes one pull request's commit. It starts on `develop`, unless it checks out something else. */
async function withPulls(start: string, scripts: string[], method = "squash") {
  const made = await setUp();
  const sh = cloneOf(made.stage, made.repo.slug);
  const push = (script: string, branch: string) =>
    sh(
      `${script}; git add -A . ':!module'; git commit -qm Change; git push -q origin HEAD:refs/heads/${branch}; git rev-parse HEAD`,
    );
  const base = push(`git checkout -q develop; ${start}`, "develop");
  const pulls = [];
  for (const [index, script] of scripts.entries()) {
    const branch = `part-${index}`;
    const head = push(`git checkout -qf -B ${branch} ${base}; ${script}`, branch);
    const { number } = await made.api("POST", "/pulls", { head: branch, base: "develop", title: branch });
    pulls.push({ number, head });
  }
  const land = async ({ number, head }) => {
    const merge = () => made.forge.merges.merge(number, { head, base: "develop", method });
    await expect.poll(merge).toEqual({ result: "merged" });
    return { number, tree: sh("git fetch -q origin develop; git rev-parse 'FETCH_HEAD^{tree}'") };
  };
  return { ...made, land, request: { branch: BRANCH, base, pulls, method } };
}

test("the trees are git's own, through renames, modes, links and submodules", async () => {
  const module = (digit: string) => `git update-index --add --cacheinfo 160000,${digit.repeat(40)},module`;
  const { forge, land, request } = await withPulls(`seq 50 >list; echo run >run; ${module("1")}`, [
    "mkdir lib; git mv list lib/list; chmod +x run",
    `ln -s run link; printf '\\0\\377' >"$(printf 'odd\\377')"; ${module("2")}`,
  ]);
  const built = await forge.branches.build(request);
  const cars = [await land(request.pulls[0]), await land(request.pulls[1])];
  expect(built).toMatchObject({ result: "built", cars });
});

test.each([
  ["a rename", "git mv list renamed"],
  ["a new mode", "chmod +x list"],
])("an edit after %s is a conflict, since Gitea would not merge it", async (_name, script) => {
  const { forge, request } = await withPulls("seq 50 >list", [script, "sed -i s/^7$/seven/ list"]);
  const number = request.pulls[1]?.number;
  expect(await forge.branches.build(request)).toEqual({ result: "conflict", number });
});

test.each([
  ["squash", "conflict"],
  ["merge", "built"],
])("under %s, one that rewrites the one below it is %s", async (method, result) => {
  const stacked = ["echo first >a.txt", "git reset -q --hard part-0; echo second >a.txt"];
  const { forge, request } = await withPulls("echo >b.txt", stacked, method);
  expect(await forge.branches.build(request)).toMatchObject({ result });
});

test("a protected name, and a machine with no git, are refused with the cure", async () => {
  const { forge, api, address, request } = await withPulls("echo >b.txt", ["echo >c.txt"]);
  const gitless = await openGitea({ ...address, env: { PATH: "/nowhere" } });
  expect(await gitless.branches.build(request)).toEqual({
    result: "refused",
    refusal: expect.stringContaining("needs git 2.38"),
  });
  await api("POST", "/branch_protections", { rule_name: "reeve/**", enable_push: false });
  expect(await forge.branches.build(request)).toEqual({
    result: "refused",
    refusal: expect.stringMatching(/^Gitea refused the branch .*protected.*exempt its branches/),
  });
});

test("git goes by Gitea's sub-path, and an outage is a fault that does not show the token", async () => {
  const { through, address, request } = await withPulls("echo >b.txt", ["echo >c.txt"]);
  let isDown = true;
  const { forge, seen } = await through(
    ({ url }, reply) => isDown && url.includes(".git/") && reply.writeHead(503).end(),
  );
  const fault = await forge.branches.build(request).catch((error) => error);
  expect(fault).toMatchObject({ transient: true, message: expect.stringContaining("503") });
  isDown = false;
  expect(await forge.branches.build(request)).toMatchObject({ result: "built" });
  expect(`${fault.message} ${seen}`).not.toContain(address.token);
});
