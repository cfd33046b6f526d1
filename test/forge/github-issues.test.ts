import { expect, test } from "vitest";
import { failure } from "../support/github/fake.ts";
import { aGitHub } from "../support/github/fixture.ts";

test("an unchanged poll is all 304s, and a comment in the same second still shows", async () => {
  const { fake, forge, repo, world, requestsOf } = await aGitHub();
  const issue = await repo.openIssue();
  const { issues, pulls, files } = forge;
  const poll = () =>
    Promise.all([issues.listOpen(), issues.listRecentlyClosed(), pulls.listOpen(), files.defaultBranch()]);
  const [before] = await poll();
  const asked = fake.requests.length;
  await poll();
  expect(fake.requests.slice(asked).map(({ status }) => status)).toEqual([304, 304, 304, 304]);
  world.clock.frozen = true;
  await issue.comment("More.");
  expect(await issues.listOpen()).toEqual([{ ...before[0], commentCount: 1 }]);
  expect(await requestsOf(() => issues.snapshot(issue.number))).toEqual(["graphql"]);
});

test("an old issue that is reopened behind an unchanged, full page is listed", async () => {
  const { forge, repo, pr } = await aGitHub();
  await pr.close();
  const oldest = await repo.openIssue();
  await forge.issues.close(oldest.number, "not-planned");
  expect(oldest.record.stateReason).toBe("not_planned");
  for (let count = 0; count < 100; count++) await repo.openIssue();
  expect(await forge.issues.listOpen()).toHaveLength(100);
  await oldest.reopen();
  expect(await forge.issues.listOpen()).toHaveLength(101);
});

test("a snapshot follows comments to their end, and agrees with the list on bots and deleted accounts", async () => {
  const { forge, repo, world } = await aGitHub();
  const [long, byBot] = [await repo.openIssue(), await repo.openIssue({ by: "helper[bot]" })];
  for (let count = 0; count < 205; count++) await long.comment(`Comment ${count}`);
  world.user("stranger").deleted = true;
  const snapshots = await Promise.all([long, byBot].map(({ number }) => forge.issues.snapshot(number)));
  expect(snapshots).toMatchObject([{ issue: { author: null } }, { issue: { author: { isBot: true } } }]);
  expect(snapshots[0].comments).toHaveLength(205);
  expect(await forge.issues.listOpen()).toEqual(snapshots.map(({ issue }) => issue));
});

test("only issues that are switched off give an empty list", async () => {
  const { fake, forge } = await aGitHub();
  fake.intercept("*", () => failure(410, "Issues are disabled for this repo"));
  expect(await forge.issues.listOpen()).toEqual([]);
  fake.intercept("*", () => new Response(""));
  await expect(forge.issues.listOpen()).rejects.toThrow(/not in the expected form/);
});

test("sources are lazy, take one archive, and list a tree too large for one reply", async () => {
  const base = {
    "a/1": "1",
    "a/b/2": "2",
    "a/b/3": "3",
    "c/4": "4",
    link: { mode: "120000", content: "a/1" },
  };
  const { fake, forge, world, requestsOf } = await aGitHub({ base });
  world.limits.treeEntries = 3;
  const { commit } = await forge.files.defaultBranch();
  const sources = () => forge.files.sources(commit);
  expect(await requestsOf(async () => sources())).toEqual([]);
  expect(await sources().paths()).toEqual(["a/1", "a/b/2", "a/b/3", "c/4"]);
  fake.intercept("*", () => new Response("not an archive"));
  await expect(sources().contents()).rejects.toMatchObject({ transient: true });
  const twice = () => Promise.all([sources().contents(), sources().contents()]);
  expect(await requestsOf(twice)).toEqual(["repos/download-tarball-archive"]);
});

const MIB = 2 ** 20;

test("contents name the text files that they leave out", async () => {
  const base = {
    "big.bin": Buffer.alloc(5 * MIB),
    "big.txt": Buffer.alloc(4 * MIB + 1, "x"),
    "wide.txt": Buffer.from("\ufeffwide", "utf16le"),
    "zero.js": "//\0",
  };
  const { forge } = await aGitHub({ base });
  const { files, leftOut } = await forge.files.sources((await forge.files.defaultBranch()).commit).contents();
  expect([...files.keys()]).toEqual(["wide.txt"]);
  expect(Object.fromEntries(leftOut)).toEqual({ "big.txt": "too-large", "zero.js": "binary" });
});
