import { afterAll, beforeAll, expect, test } from "vitest";
import { startGiteaStage } from "../support/gitea/stage.ts";
import { reviewerOf } from "../support/model-review.ts";
import { allFixed, answer, approval, replies } from "../support/scripted-model.ts";
import { aStory } from "../support/story.ts";

const PATH = "src/keys.ts";
const HEADER = "export function rotate(keys, next) {";
const WRONG = "  return [...keys, next].slice(0, 3);";
const RIGHT = "  return [...keys, next].slice(-3);";
const LESSON = "We never want comments about missing docstrings.";

const finding = (severity: string, line: number, quote: string, message: string, more = {}) => ({
  ...{ path: PATH, aspect: "quality", severity, line, quote, message },
  ...more,
});
const DEFECT = finding("major", 2, WRONG, "Once there are three keys, the new one is dropped.", {
  suggestion: RIGHT,
});
const docstring = (quote: string) => finding("minor", 1, quote, "This function has no docstring.");

let stage;
beforeAll(async () => {
  stage = await startGiteaStage();
});
afterAll(() => stage.stop());

test("a finding is disputed, explained and applied, and the next review respects a lesson", async () => {
  const { repository, greenPull, model, run } = await aStory(stage);
  const forge = await repository.forge();
  const transcript: string[] = [];
  const shown = new Map<string, string>();
  /** Lets Reeve work, and notes each comment that is new or edited, with what differs between runs replaced. */
  async function step(heading: string, { number }) {
    await run();
    const { comments, threads } = await forge.pulls.snapshot(number);
    const said = [
      ...comments.map((comment) => ({ ...comment, where: "" })),
      ...threads.flatMap(({ comments, line }) =>
        comments.map((one) => ({ ...one, where: ` on line ${line}` })),
      ),
    ].sort((one, other) => Number(one.id) - Number(other.id));
    transcript.push(`# ${heading}`);
    for (const { id, author, body, where } of said.filter(({ id, body }) => shown.get(id) !== body)) {
      const text = body
        .replace(/^<!--.*-->$/gm, "")
        .replace(/\(http\S+?\)/g, "(LINK)")
        .replace(/\b[0-9a-f]{7,8}\b/g, (hex) => (hex.length === 7 ? "COMMIT" : "ID"));
      transcript.push(`**${author.login}${shown.has(id) ? " edits" : ""}${where}:**`, text.trim());
      shown.set(id, body);
    }
  }

  const files = { [PATH]: `${HEADER}\n${WRONG}\n}\n`, "test/keys.test.ts": "check(rotate);\n" };
  const pull = await greenPull({ files, title: "Fix the rotation of keys" });
  const summary = "Keeps three keys when one is added.";
  model.next(approval({ summary, findings: [DEFECT, docstring(HEADER)] }));
  await step("The review", pull);

  await pull.replyInThread(0, "I disagree, can you explain why it blocks?", "writer");
  model.questions.always(replies("The slice keeps the oldest three, so a leaked key never ages out."));
  await step("A disagreement", pull);
  expect(await pull.view()).toMatchObject({ verdict: { state: "failure" } });

  await pull.replyInThread(1, `/reeve dismiss ${LESSON}`);
  await step("A lesson", pull);

  await pull.replyInThread(0, "/reeve apply", "writer");
  model.always((request) =>
    request.schema.properties.mended
      ? answer({ mended: request.prompt.match(/\b[0-9a-f]{8}\b/g) })
      : allFixed({ summary })(request),
  );
  await run();
  await pull.setCheck("ci", "success");
  await step("The suggestion is applied", pull);
  expect((await pull.view()).state).toBe("open");

  await pull.comment("/reeve approve");
  await step("A maintainer approves", pull);
  expect((await pull.view()).state).toBe("merged");
  const [{ id: commit }] = await forge.files.commits("develop", 1);
  const landed = await forge.files.sources(commit).read(PATH);
  expect(Buffer.from(landed).toString()).toBe(`${HEADER}\n${RIGHT}\n}\n`);

  // Like a real one, this reviewer asks for a docstring unless it has been taught not to.
  const age = "export const age = (key) => Date.now() - key.madeAt;";
  model.always(({ prompt }) => {
    const isTaught = prompt.includes(LESSON) || reviewerOf(prompt) === "security";
    const findings = isTaught ? [] : [{ ...docstring(age), path: "src/age.ts" }];
    return approval({ summary: "Gives the age of a key.", findings });
  });
  const more = { "src/age.ts": `${age}\n`, "test/age.test.ts": "check(age);\n" };
  await step("The next pull request", await greenPull({ files: more, title: "Fix the age of a key" }));

  await expect(`${transcript.join("\n\n")}\n`).toMatchFileSnapshot("gitea-colleague.test.snap.md");
});
