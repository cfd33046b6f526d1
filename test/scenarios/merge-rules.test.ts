import { afterAll, beforeAll, expect, test } from "vitest";
import { startGitHubStage } from "../support/github/stage.ts";
import { aStory, POLICY, saying } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

const RULES = `mode: autonomous
merge:
  rules:
    - name: code needs a person
      unless: { onlyPaths: ["docs/**"] }
      require: { approvals: 1, checks: [migrate] }
`;

test("a rule that comes after the review holds by its name, until all of it is met", async () => {
  const { repository, greenPull, run, command, model } = await aStory(stage, { [POLICY]: "mode: assist\n" });
  const pull = await greenPull();
  const target = `${repository.slug}#${pull.number}`;
  await run();
  const calls = model.requests.length;
  await repository.commit("main", { [POLICY]: `${RULES}  upToDate: false\n` });
  await run();
  const needs = "The rule “code needs a person” needs 1 approval";
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying(needs) });
  expect((await command(["status", target])).stdout).toContain(needs);
  expect((await command(["explain", target])).stdout).toMatch(/wait +code needs a person\n/);
  expect(model.requests).toHaveLength(calls);

  await pull.comment("/reeve approve");
  await pull.setCheck("migrate", "pending");
  await run();
  expect(await pull.view()).toMatchObject({
    state: "open",
    reeveComments: saying("needs the check migrate"),
  });
  await pull.setCheck("migrate", "success");
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });
});

test("a freeze lets the review go on, and a replay shows what it and each rule would have changed", async () => {
  const day = (ahead: number) => new Date(Date.now() + ahead * 86_400_000).toISOString().slice(0, 10);
  const freeze = `  freeze: [{ from: ${day(-1)}, to: ${day(1)} }]\n`;
  const story = await aStory(stage, { [POLICY]: `mode: autonomous\nmerge:\n${freeze}` });
  const { repository, greenPull, run, command, wait } = story;
  const pull = await greenPull();
  await run();
  expect(await pull.view()).toMatchObject({
    state: "open",
    reeveComments: saying("Merges are frozen until"),
  });
  wait(3 * 24 * 60);
  await run();
  expect(await pull.view()).toMatchObject({ state: "merged" });

  const replay = async (...flags: string[]) =>
    (await command(["replay", repository.slug, "--yes", ...flags])).stdout;
  expect(await replay()).toContain(`freeze: holds 1, and alone keeps 1 from merging (#${pull.number})`);
  await repository.commit("main", {
    [POLICY]: `${RULES}    - { name: data, when: { anyPath: db/** }, require: { approvals: 2 } }\n`,
  });
  expect(JSON.parse(await replay("--json")).summary.rules).toEqual([
    { name: "rule: code needs a person", held: 1, changed: [String(pull.number)], unknown: 0 },
    { name: "rule: data", held: 0, changed: [], unknown: 0 },
  ]);
});
