import { afterAll, beforeAll, expect, test } from "vitest";
import { startGiteaStage } from "../support/gitea/stage.ts";
import { answer, approval, replies } from "../support/scripted-model.ts";
import { AUTONOMOUS, aStory } from "../support/story.ts";

const STEPS = Array.from({ length: 12 }, (_, index) => `step(${index});\n`).join("");
const PAY = `begin();\ncheck(user);\n${STEPS}`;
const finding = (path: string, line: number, quote: string) => ({
  ...{ path, line, quote, aspect: "quality", severity: "major" },
  message: `Nothing calls ${quote}`,
});

let stage;
beforeAll(async () => {
  stage = await startGiteaStage();
});
afterAll(() => stage.stop());

test("findings about the removed code of a renamed and a deleted file are posted, discussed and settled", async () => {
  const before = { ...AUTONOMOUS, "src/pay.ts": PAY, "src/audit.ts": "open();\naudit();\n" };
  const { repository, greenPull, model, run, command } = await aStory(stage, before);
  const forge = await repository.forge();
  const files = { "src/pay.ts": null, "src/charge.ts": `begin();\n${STEPS}`, "src/audit.ts": null };
  const pull = await greenPull({ files });
  const threads = async () => (await forge.pulls.snapshot(pull.number)).threads;
  const findings = [finding("src/audit.ts", 2, "audit();"), finding("src/charge.ts", 2, "check(user);")];
  model.next(approval({ findings }));
  await run();

  expect(await threads()).toMatchObject([
    { path: "src/audit.ts", line: 2, side: "old" },
    { path: "src/charge.ts", line: 2, side: "old" },
  ]);
  const place = "src/charge.ts (removed code, old line 2 of src/pay.ts)";
  for (const name of ["status", "explain"])
    expect((await command([name, `${repository.slug}#${pull.number}`])).stdout).toContain(place);

  await pull.replyInThread(1, "Why does this block?", "writer");
  model.questions.always(replies("Anyone could pay."));
  await run();
  expect(model.requests.map(({ prompt }) => prompt).join()).toContain("thread on src/charge.ts (old line 2)");
  expect((await threads())[1].comments.map(({ body }) => body)).toEqual([
    expect.stringContaining("removed code, old line 2"),
    "Why does this block?",
    expect.stringContaining("Anyone could pay."),
  ]);

  await pull.push({ "src/charge.ts": `${PAY}end();\n` });
  model.always(({ schema, prompt }) =>
    schema.properties.mended ? answer({ mended: prompt.match(/\b[0-9a-f]{8}\b/g) }) : approval(),
  );
  await run();
  const [audit, charge] = (await pull.view()).threads;
  expect([audit.isSettled, charge.isSettled]).toEqual([false, true]);
});
