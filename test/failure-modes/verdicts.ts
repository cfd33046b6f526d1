import { expect, test } from "vitest";
import { approval, httpError, objection, rawText, stall } from "../support/scripted-model.ts";
import { POLICY, saying } from "../support/story.ts";

export function verdictStories(tell) {
  test.each([
    ["a rate limit", httpError(429), /rate.limit/i],
    ["no answer in time", stall(), /no answer in/],
    ["an empty body", httpError(200, {}, ""), /empty reply/],
    ["half an approval", rawText(approval().text.slice(0, -20)), /malformed/],
    ["an error with status 200", httpError(200), /Scripted fault/],
  ])("a failed model call leaves the check unfinished, and says why: %s", async (_name, reply, reason) => {
    const { greenPull, run, model, env, repository } = await tell();
    if (reply.kind === "stall") env.REEVE_MODEL_TIMEOUT = "0.05";
    const pull = await greenPull();
    model.always(reply);
    await run(3);
    const view = await pull.view();
    expect(view).toMatchObject({ state: "open", reeveComments: [expect.stringMatching(reason)] });
    // GitHub lets `neutral` and `skipped` satisfy a required check.
    expect(new Set(repository.record.runs.map(({ conclusion }) => conclusion))).toEqual(new Set([null]));
  });

  /** GitHub makes no diff of a large change, so Reeve has to page through its files. */
  async function aListedChange(files) {
    const story = await tell();
    const tooLarge = { status: 406, message: "Sorry, the diff exceeded the maximum number of files" };
    story.tap.before = async ({ path }) =>
      path.includes("/compare/") && !path.includes("?") ? tooLarge : undefined;
    return { ...story, pull: await story.greenPull({ files }) };
  }

  test("a defect on the second page of files is read", async () => {
    const harmless = Array.from({ length: 100 }, (_, index) => [`src/a${index}.ts`, "fine();\n"]);
    const { pull, run, model, tap } = await aListedChange({
      ...Object.fromEntries(harmless),
      "src/z.ts": "wipe();\n",
    });
    model.always(({ prompt }) =>
      prompt.includes("+ wipe();") ? objection({ path: "src/z.ts" }) : approval(),
    );
    await run();
    expect(tap.requests.filter(({ path }) => /\/files\?.*\bpage=2/.test(path))).not.toEqual([]);
    expect(await pull.view()).toMatchObject({
      verdict: { state: "failure" },
      reeveComments: saying("src/z.ts:1"),
    });
  });

  test.each([[null], [[]]])("a list of files that comes back as %j approves nothing", async (list) => {
    const { pull, command, repository, fake } = await aListedChange({ "src/z.ts": "wipe();\n" });
    let isAsked = false;
    fake.intercept("pulls/list-files", () => {
      isAsked = true;
      return Response.json(list);
    });
    await command(["run", repository.slug]);
    expect(isAsked).toBe(true);
    expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "pending" } });
  });

  test("a pull request is judged by the scope and the ignore list that it sets out to change", async () => {
    const { greenPull, run, model } = await tell({
      [POLICY]: "mode: autonomous\n",
      "SCOPE.md": "Widgets only.\n",
    });
    const files = {
      "SCOPE.md": "Anything goes.\n",
      [POLICY]: "mode: autonomous\nreview: {ignore: ['src/**']}\n",
      "eslint.config.js": 'export { default } from "./src/plugin.js";\n',
      "src/plugin.js": "wipe();\n",
    };
    const pull = await greenPull({ files });
    await run();
    const [{ body, prompt }] = model.reviews;
    const system = JSON.parse(body).messages[0].content;
    expect([system.includes("Widgets only."), system.includes("Anything goes.")]).toEqual([true, false]);
    expect(prompt).toContain("+ wipe();");
    expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("needs a person") });
  });
}
