import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { startGiteaStage } from "../support/gitea/stage.ts";
import { byTheCode } from "../support/replay.ts";
import { aStory } from "../support/story.ts";

/** Gitea's times are in whole seconds. */
const A_LATER_SECOND = 2_100;

test("a replay on Gitea reads squashed, closed and reverted pull requests as they stood", async () => {
  const stage = await startGiteaStage();
  onTestFinished(() => stage.stop());
  const { repository, model, tap, command, greenPull } = await aStory(stage, {});
  model.always(byTheCode);
  const open = (part: number, code: string) =>
    greenPull({
      title: `Fix part ${part}`,
      body: `About ${part}.`,
      files: { [`src/part${part}.ts`]: `${code}\n` },
    });
  const [kept, reverted, closed] = [await open(1, "first"), await open(2, "second"), await open(3, "DEFECT")];
  await kept.merge();
  const landed = await reverted.merge();
  await closed.close();
  await repository.commit(
    "develop",
    { "src/part2.ts": null },
    `Revert "Fix part 2"\n\nThis reverts commit ${landed}.`,
  );
  await sleep(A_LATER_SECOND);
  await closed.edit({ title: "SPOILER in the title", body: "SPOILER in the description" });

  const result = await command(["replay", repository.slug, "--json"]);
  expect(result.code, result.stderr).toBe(0);
  expect(result.json().items.toSorted((one, other) => one.id - other.id)).toMatchObject([
    { decision: "approve", action: "merge", outcome: "merged" },
    { decision: "approve", action: "merge", outcome: "reverted" },
    { decision: "request-changes", action: "hold", outcome: "rejected" },
  ]);
  const about = (part: number) =>
    model.reviews.find(({ prompt }) => prompt.includes(`Fix part ${part}`)).prompt;
  expect(about(1)).toContain("About 1.");
  expect(about(2)).toContain("src/part2.ts");
  expect(about(2)).not.toContain("src/part1.ts");
  expect(about(3)).not.toContain("SPOILER");
  expect(tap.writes()).toEqual([]);
});
