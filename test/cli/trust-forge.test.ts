import { afterAll, beforeAll, expect, test } from "vitest";
import { startGitHubStage } from "../support/github/stage.ts";
import { aStory, POLICY } from "../support/story.ts";

let stage: Awaited<ReturnType<typeof startGitHubStage>>;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

async function aRepository() {
  const story = await aStory(stage, { [POLICY]: "trust:\n  model: v1\n" });
  const trust = (...args: string[]) => story.command(["trust", ...args, "--repo", story.repository.slug]);
  return { ...story, trust, show: async (login) => (await trust("show", login, "--json")).json() };
}

const lines = (amount: number) => Array.from({ length: amount }, (_, index) => `line(${index});\n`).join("");

test("backfill counts each merged pull request once, and honours reverts", async () => {
  const { repository, trust, show, wait } = await aRepository();
  const merge = async (title: string, files, body = "") => {
    const pull = await repository.openPull({ title, body, files, base: "main" });
    return { number: pull.number, commit: await pull.merge() };
  };
  await merge("Fix the width", { "src/a.ts": lines(40), "yarn.lock": lines(500) });
  const [byPull, byCommit] = [
    await merge("Add b", { "b.ts": lines(9) }),
    await merge("Add c", { "c.ts": lines(9) }),
  ];
  await merge('Revert "Add b"', { "b.ts": null }, `Reverts ${repository.slug}#${byPull.number}`);
  await repository.commit("main", { "c.ts": null }, `Undo c\n\nThis reverts commit ${byCommit.commit}.`);
  await repository.openPull({ files: { "open.ts": lines(9) } });
  wait(60);

  for (let round = 0; round < 2; round++) {
    expect((await trust("backfill")).stdout).toBe("Entered 4 merged pull requests by 1 author.\n");
  }
  const [{ login }] = (await trust("list", "--json")).json().contributors;
  const { score, steps } = await show(login);
  expect(score).toBe(62);
  expect(steps.map(({ why }) => why)).toEqual([
    "#1 merged, bugfix",
    "#2 reverted",
    "#3 reverted",
    "#4 a revert",
  ]);
});

test("with no file, import reads the repository variable", async () => {
  const { repository, trust, show } = await aRepository();
  expect(await trust("import")).toMatchObject({ code: 2, stderr: expect.stringContaining("holds anything") });
  await repository.setVariable("CONTRIBUTOR_TRUST", JSON.stringify({ writer: { score: 82 } }));
  expect((await trust("import")).code).toBe(0);
  expect(await show("writer")).toMatchObject({ score: 82, tier: "veteran", model: "v1" });
});

test("a mark goes to the forge's account, and only an unused store is warned of", async () => {
  const { trust, show, run } = await aRepository();
  expect((await trust("vouch", "no-such-person")).code).toBe(2);
  expect((await trust("vouch", "WRITER")).stderr).toContain("has never run");
  await run();
  expect((await trust("block", "writer")).stderr).not.toContain("has never run");
  expect(await show("writer")).toMatchObject({ id: expect.stringMatching(/^\d+$/), mark: "blocked" });
  await trust("forget", "writer");
  expect(await show("writer")).toMatchObject({ score: 50, mark: null });
});
