import { afterAll, beforeAll, expect, test } from "vitest";
import { startGitHubStage } from "../support/github/stage.ts";
import { A_FIX, aStory, POLICY, saying } from "../support/story.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

const under = (policy, files = {}) =>
  aStory(stage, { [POLICY]: JSON.stringify({ mode: "autonomous", ...policy }), ...files });
const touching = (path) => ({ files: { ...A_FIX, [path]: "pay();\n" } });

test("an exception in review.ignore hides no source from the model", async () => {
  const { greenPull, run, model } = await under({ review: { ignore: ["docs/**", "!docs/api.md"] } });
  await greenPull({ files: { ...A_FIX, "docs/api.md": "Of calls.\n", "docs/guide.md": "Of guides.\n" } });
  await run();
  const shown = JSON.stringify(model.requests);
  expect(["width = 2", "Of calls", "Of guides"].filter((text) => shown.includes(text))).toEqual([
    "width = 2",
    "Of calls",
  ]);
});

test("nothing merges into a branch that is an exception", async () => {
  const { greenPull, run } = await under({ merge: { branches: ["**", "!dev*"] } });
  const pull = await greenPull();
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("merge.branches") });
});

test("added sensitive paths and built-in ones both wait for a person, and others merge", async () => {
  const { greenPull, run } = await under({ merge: { sensitivePaths: ["billing/", "app/(admin)/**"] } });
  const held = [];
  for (const path of ["billing/a/pay.ts", "app/(admin)/page.ts", ".woodpecker/test.yml"])
    held.push(await greenPull(touching(path)));
  const ordinary = await greenPull(touching("app/(shop)/page.ts"));
  await run();
  for (const pull of held)
    expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("sensitive path") });
  expect(await ordinary.view()).toMatchObject({ state: "merged" });
});

test("owners who are named in another forge's folder are asked, in its syntax", async () => {
  const { greenPull, run } = await under({}, { ".gitea/CODEOWNERS": "src/(widget|gadget).* @maintainer\n" });
  const pull = await greenPull();
  await run();
  expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("approval of maintainer") });
});
