import { expect, test } from "vitest";
import { approval, objection, replies, understands } from "../../support/scripted-model.ts";
import { saying, type Tell } from "../../support/story.ts";

const CODE = "export const width = 2;\nexport const height = 0;\n";
const FILES = { "src/widget.ts": CODE, "test/widget.test.ts": "check(width);\n" };
const finding = (overrides) => ({
  path: "src/widget.ts",
  line: 1,
  severity: "major",
  aspect: "quality",
  quote: "",
  suggestion: "",
  ...overrides,
});
const WIDTH = finding({
  quote: "export const width = 2;",
  message: "The width is off by one.",
  suggestion: "export const width = 3;",
});
const HEIGHT = finding({
  line: 2,
  quote: "export const height = 0;",
  message: "A zero height divides by zero.",
});
const idOf = (comment: string, message: string) =>
  new RegExp(`${message}.*?([0-9a-f]{8})</sub>`).exec(comment)[1];

export function memoryStories(tell: Tell) {
  test("findings go out as one review, and a push says what is fixed, still open and new", async () => {
    const { greenPull, run, model } = await tell();
    const pull = await greenPull({ files: FILES });
    model.next(
      approval({
        findings: [
          WIDTH,
          HEIGHT,
          finding({ path: "", severity: "minor", message: "The changelog lacks it." }),
        ],
      }),
    );
    await run();
    await run();
    expect(await pull.view()).toMatchObject({
      reeveReviews: 1,
      reeveComments: saying("The changelog lacks it."),
      threads: [
        {
          path: "src/widget.ts",
          line: 1,
          isSettled: false,
          body: expect.stringContaining("export const width = 3;\n```"),
        },
        { path: "src/widget.ts", line: 2, isSettled: false },
      ],
    });

    await pull.push({ "src/widget.ts": `// Sizes.\n${CODE.replace("2", "3")}export const depth = -1;\n` });
    model.next(
      approval({
        findings: [
          finding({
            aspect: "security",
            quote: "export const depth = -1;",
            message: "The depth is negative.",
          }),
        ],
      }),
    );
    await run();
    const view = await pull.view();
    expect(view.reeveComments).toEqual(saying("2 fixed, 1 still open, 1 new"));
    expect(view.reeveComments[0]).toMatch(/widget\.ts:3`: A zero height.*still open/);
    expect(view.threads.map(({ isSettled }) => isSettled)).toEqual([true, false, false]);
    expect(model.reviews[1].prompt).not.toContain("check(width)");
  });

  test("a rebase that leaves the patch as it was costs no call, and moves the finding", async () => {
    const padding = (lines: number) => "// Padding.\n".repeat(lines);
    const { greenPull, repository, run, model } = await tell({ "src/widget.ts": padding(20) });
    const pull = await greenPull({ files: { "src/widget.ts": padding(20) + CODE } });
    model.next(objection(WIDTH));
    await run();
    const calls = model.requests.length;
    await repository.commit("develop", { "src/widget.ts": `// Top.\n${padding(20)}` });
    await pull.rebase({ "src/widget.ts": `// Top.\n${padding(20)}${CODE}` });
    await run();
    expect(await pull.view()).toMatchObject({ reeveReviews: 1, reeveComments: saying("src/widget.ts:22") });
    expect(model.requests).toHaveLength(calls);
  });

  test("approving a finding approves nothing, and the dismissal that Reeve then names merges it", async () => {
    const { greenPull, run, model } = await tell();
    const pull = await greenPull({ files: FILES });
    model.next(objection(WIDTH));
    model.comments.always(understands({ "this is wrong": "change" }));
    await run();
    const id = idOf((await pull.view()).reeveComments[0], "off by one");
    await pull.comment(`/reeve approve finding ${id}`);
    await run();
    expect(await pull.view()).toMatchObject({
      verdict: { state: "failure" },
      reeveComments: [expect.anything(), expect.stringMatching(`not taken.*\`/reeve dismiss ${id}\``)],
    });
    await pull.comment(`/reeve dismiss: ${id} this is wrong`);
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged" });
  });

  test("an author cannot dismiss a blocker; what a maintainer dismissed stays so, moved and reworded", async () => {
    const { greenPull, run, model } = await tell({});
    const pull = await greenPull({ files: FILES });
    model.next(objection(WIDTH));
    await run();
    const id = idOf((await pull.view()).reeveComments[0], "off by one");
    await pull.comment(`/reeve dismiss ${id}`, "writer");
    await run();
    expect(await pull.view()).toMatchObject({
      verdict: { state: "failure" },
      reeveComments: expect.arrayContaining(saying("author cannot dismiss")),
    });

    await pull.replyInThread(0, "/reeve dismiss it is meant to be 2");
    await run();
    expect(await pull.view()).toMatchObject({
      verdict: { state: "success" },
      threads: [{ isSettled: true }],
    });

    await pull.push({ "src/widget.ts": "// A line.\n".repeat(10) + CODE });
    model.next(objection({ ...WIDTH, line: 11, message: "Two is not three." }));
    await run();
    expect(await pull.view()).toMatchObject({ verdict: { state: "success" }, reeveReviews: 1 });
  });
}

/** No forge behaves differently in these, so they are told on the quick one only. */
export function forgeNeutralMemory(tell: Tell) {
  test("a hold outlasts a push and an approval, and the author cannot lift a maintainer's", async () => {
    const { greenPull, run } = await tell();
    const pull = await greenPull();
    await pull.comment("/reeve hold");
    await pull.push({ "notes.md": "More.\n" });
    await pull.setCheck("ci", "success");
    await pull.comment("/reeve approve");
    await pull.comment("/reeve unhold", "writer");
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", reeveComments: saying("Held by maintainer") });
    await pull.comment("/reeve unhold");
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged" });
  });

  test("ask, explain and help are each answered once, and only for those who may ask", async () => {
    const { greenPull, run, model, loseStore } = await tell({});
    const pull = await greenPull({ files: FILES });
    const unfounded = objection(finding({ quote: "launchTheRocket();", message: "It launches the rocket." }));
    model.always(unfounded);
    model.questions.always(replies("Because of the frame."));
    await run();
    for (const command of ["ask why is it 2?", "explain", "help"]) {
      await pull.comment(`/reeve ${command}`);
      await pull.comment(`/reeve ${command}`, "stranger");
    }
    await run();
    loseStore();
    await run();
    const [review, ...answers] = (await pull.view()).reeveComments;
    expect(review).not.toContain("rocket");
    expect(answers).toEqual([
      expect.stringContaining("Because of the frame."),
      expect.stringMatching(/What is in order.*Dropped findings.*rocket/s),
      expect.stringContaining("`/reeve unhold`"),
    ]);
  });
}
