import { afterAll, beforeAll, expect, test } from "vitest";
import { cloneOf } from "../support/gitea/clone.ts";
import { startGiteaStage } from "../support/gitea/stage.ts";
import { aStory, POLICY } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGiteaStage();
});
afterAll(() => stage?.stop());

const calling = (name: string) => `import { ${name} } from "../library.mjs";\n${name}();\n`;
const defining = (name: string) => `export const ${name} = () => 1;\n`;

test("of a clashing pair one stays out, a flake blames nobody, and the target ends green", async () => {
  const { repository, run, greenPull } = await aStory(stage, {
    [POLICY]: "mode: autonomous\nmerge: {train: {size: 2}}\n",
    "library.mjs": defining("width"),
    "test/library.mjs": calling("width"),
  });
  const pulls = [
    await greenPull({
      files: { "library.mjs": defining("breadth"), "test/library.mjs": calling("breadth") },
    }),
    await greenPull({ files: { "test/width.mjs": calling("width") } }),
    await greenPull({ files: { "test/flaky.mjs": "if (process.env.UNLUCKY) throw new Error();\n" } }),
  ];
  const sh = cloneOf(stage, repository.slug);
  const { branches } = await repository.forge();
  let isUnlucky = true;
  /** Really runs the tests. The flaky one fails the first time. */
  function testOn(branch: string) {
    sh(`git fetch -q origin ${branch}; git checkout -q FETCH_HEAD`);
    const tests = `for file in test/*.mjs; do UNLUCKY=${isUnlucky ? 1 : ""} node "$file" || echo failed; done`;
    if (sh("ls test").includes("flaky")) isUnlucky = false;
    return sh(tests) ? "failure" : "success";
  }

  const tested = new Set<string>();
  async function round() {
    await run();
    const trains = await branches.list("reeve/");
    for (const branch of trains.filter((one) => !tested.has(one))) {
      tested.add(branch);
      await repository.setCheck(branch, "ci", testOn(branch));
    }
    const views = await Promise.all(pulls.map((pull) => pull.view()));
    return { trains, states: views.map(({ state }) => state) };
  }
  await expect
    .poll(round, { timeout: 360_000 })
    .toEqual({ trains: [], states: ["merged", "open", "merged"] });

  expect(isUnlucky).toBe(false);
  expect(testOn("develop")).toBe("success");
  expect((await pulls[1].view()).reeveComments.at(-1)).toMatch(
    /taken off the merge train.*The check ci failed/s,
  );
});
