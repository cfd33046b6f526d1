import { expect, test } from "vitest";
import { sitesOf } from "../../src/adapters/forge/from-env.ts";
import { POLICY_PATHS } from "../../src/policy/schema.ts";
import { aGitHub } from "../support/github/fixture.ts";

async function aReader(options = {}) {
  const github = await aGitHub(options);
  const { repo, pr, fake } = github;
  const [site] = sitesOf(repo.env());
  async function read(number = pr.number) {
    const before = fake.requests.length;
    const address = { site, owner: "maintainer", name: repo.record.name };
    const found = await site.driver.readPull(address, repo.env(), number, POLICY_PATHS);
    return { ...found, requests: fake.requests.length - before };
  }
  return { ...github, read };
}

test("one request gives the snapshot, the viewer and the insiders", async () => {
  const { pr, world, forge, snapshot, read } = await aReader();
  await pr.comment("Hello.", "stranger");
  pr.hideComment(await pr.comment("Old news.", "helper[bot]"));
  await pr.startThread({ path: "a.txt", line: 1, body: "Why?" });

  const found = await read();
  expect(found.requests).toBe(1);
  expect(found.snapshot).toEqual(await snapshot());
  expect(found.snapshot.comments[1]).toMatchObject({ hidden: true, author: { isBot: true } });
  expect(found.reading).toEqual({
    state: found.snapshot,
    source: "forge",
    viewer: forge.self,
    insiders: new Set(["writer", "maintainer"].map((login) => String(world.user(login).id))),
  });
  expect(found.policyFile).toBeUndefined();
});

const POLICY = "mode: shadow # é\n";
const LINK = { mode: "120000", content: "../elsewhere.yml" };

test.each([
  ["as it is usually named", ".github/reeve.yml", POLICY, {}, 1],
  ["in another letter case", ".github/Reeve.YAML", POLICY, { ".github/workflows/ci.yml": "on: push" }, 1],
  ["by its exact name first", ".github/reeve.yml", POLICY, { ".github/REEVE.yml": "other" }, 1],
  ["past a symlink", ".gitea/reeve.yml", POLICY, { ".github/reeve.yml": LINK }, 1],
  ["when empty", ".github/reeve.yml", "", {}, 1],
  ["in UTF-16", ".github/reeve.yml", Buffer.from(`\ufeff${POLICY}`, "utf16le"), {}, 2],
  ["when GraphQL cuts it short", ".github/reeve.yml", `#${"-".repeat(600_000)}\n${POLICY}`, {}, 2],
])("reads the policy %s", async (_name, path, content, others, requests) => {
  const { read } = await aReader({ base: { ...others, [path]: content } });
  const { policyFile, ...found } = await read();
  expect([policyFile?.path, found.requests]).toEqual([path, requests]);
  expect(Buffer.from(content).equals(policyFile.bytes)).toBe(true);
});

test("takes no policy from the pull request or from its target branch", async () => {
  const { repo, read } = await aReader({ files: { ".github/reeve.yml": POLICY } });
  await repo.commit("develop", { ".gitea/reeve.yml": POLICY });
  expect((await read()).policyFile).toBeUndefined();
});

test("a policy that cannot be read is a failure, not the defaults", async () => {
  const { world, read } = await aReader({ base: { ".github/reeve.yml": POLICY } });
  world.forbidden.add("Repository.object");
  await expect(read()).rejects.toThrow(/read access to contents/);
});

test("pages through threads and their comments, and leaves out unsubmitted ones", async () => {
  const { pr, world, read } = await aReader();
  const bodies = Array.from({ length: 102 }, (_, index) => `Remark ${index}`);
  for (const body of bodies) await pr.startThread({ path: "a.txt", line: 1, body });
  const [unsubmitted, long] = pr.record.threads;
  unsubmitted.comments[0].pending = true;
  for (const body of bodies) world.comment(pr.record, world.user("writer"), body, long);

  const { snapshot, requests } = await read();
  expect(snapshot.threads.map(({ comments }) => comments[0].body)).toEqual(bodies.slice(1));
  expect(snapshot.threads[0].comments.slice(1).map(({ body }) => body)).toEqual(bodies);
  // One more page each of reviews, threads and the long thread's comments.
  expect(requests).toBe(4);
});

test("an unknown number is the user's mistake", async () => {
  const { read } = await aReader();
  await expect(read(99)).rejects.toThrow(/no such pull request/);
});
