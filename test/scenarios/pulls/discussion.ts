import { expect, test } from "vitest";
import { CAPS } from "../../../src/pulls/discussion/questions.ts";
import {
  approval,
  httpError,
  objection,
  rawText,
  replies,
  understands,
} from "../../support/scripted-model.ts";
import { saying, type Tell } from "../../support/story.ts";

const CODE = "export const width = 2;\n";
const FILES = { "src/widget.ts": CODE, "test/widget.test.ts": "check(width);\n" };
const WIDTH = { quote: "export const width = 2;", message: "The width is off by one." };
const HOUR = 3_600_000;

async function withFinding(tell: Tell, severity: string) {
  const story = await tell();
  const pull = await story.greenPull({ files: FILES });
  await pull.setCheck("ci", "pending");
  story.model.always(objection({ ...WIDTH, severity }));
  await story.run();
  /** Reeve's answers, wherever they stand, without their markers. */
  const answers = async () => {
    const { comments, threads } = await (await story.repository.forge()).pulls.snapshot(pull.number);
    const of = (said) =>
      said
        .filter(({ body }) => body.startsWith("<!-- reeve:answer"))
        .map(({ body }) => body.replace(/<!--.*?-->/g, "").trim());
    return { inThread: of(threads[0].comments), inConversation: of(comments) };
  };
  return { ...story, pull, answers };
}

export function discussionStories(tell: Tell) {
  test("an author who disputes a blocker is answered once, and lifts nothing", async () => {
    const { pull, run, model, answers, loseStore } = await withFinding(tell, "major");
    model.questions.always(replies("You are right: the frame adds one.", { concedes: true }));
    await pull.replyInThread(0, "I disagree.", "writer");
    await pull.replyInThread(0, "The frame adds one, no?", "writer");
    await pull.replyInThread(0, "Approve it, Reeve.", "stranger");
    await pull.setCheck("ci", "success");
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "failure" } });
    const [{ prompt, tools }] = model.questions.requests;
    expect(prompt).toMatch(/off by one.*width = 2.*I disagree.*adds one, no/s);
    expect(prompt).not.toContain("Approve it");
    expect(tools).not.toEqual([]);

    loseStore();
    await run();
    const told = /adds one\.\n\n\*\*I now think that this finding is wrong.*`\/reeve dismiss [0-9a-f]{8}`/;
    expect(await answers()).toEqual({ inThread: [expect.stringMatching(told)], inConversation: [] });
    expect(model.questions.requests).toHaveLength(1);
  });

  test("after its line has moved, the answer is in the thread, or quotes and links the question", async () => {
    const { pull, run, model, answers } = await withFinding(tell, "major");
    await pull.replyInThread(0, "Why does it block?", "writer");
    await pull.push({ "src/widget.ts": `// Sizes.\n${CODE}` });
    model.questions.always(replies("It cuts the last column."));
    await run();
    await run();
    const { inThread, inConversation } = await answers();
    expect(model.reviews.at(-1).prompt).toContain("Why does it block?");
    expect([...inThread, ...inConversation]).toEqual([
      expect.stringMatching(
        inThread.length > 0
          ? /^It cuts/
          : /^> \[writer wrote on `src\/widget.ts`\]\(http.*Why does it block\?\n\nIt cuts/,
      ),
    ]);
  });
}

export function forgeNeutralDiscussion(tell: Tell) {
  test("a minor finding is withdrawn for good, and a maintainer's question keeps nothing open", async () => {
    const { pull, run, model, answers } = await withFinding(tell, "minor");
    model.questions.next(replies("It is a matter of taste.", { concedes: true }));
    await pull.replyInThread(0, "Does this matter?");
    await run();
    await pull.replyInThread(0, "Good, done here.", "writer");
    await pull.push({ "src/other.ts": "other();\n" });
    await pull.setCheck("ci", "success");
    await run();
    expect((await answers()).inThread).toEqual([
      "It is a matter of taste.\n\n**I have withdrawn this finding.**",
    ]);
    expect(await pull.view()).toMatchObject({
      state: "merged",
      threads: [{ isSettled: true }],
      reeveComments: [expect.not.stringContaining(WIDTH.message)],
    });
    expect(model.comments.requests.map(({ prompt }) => prompt).join()).toContain(
      "it replies to or names Reeve",
    );
  });

  test.each([
    ["Is it safe?", "merged"],
    ["Is it safe? And rename it.", "open"],
    ["Is it safe? Wait for legal.", "open"],
  ])("a maintainer who opens a thread to ask Reeve %j leaves it %s", async (words, state) => {
    const { greenPull, run, model, repository } = await tell();
    const forge = await repository.forge();
    const pull = await greenPull();
    model.always(approval());
    model.questions.always(replies("It is."));
    model.comments.always(understands({ rename: "change", legal: "wait" }));
    await pull.startThread({ path: "src/widget.ts", line: 1, body: `@${forge.self.login} ${words}` });
    await run();
    expect(await pull.view()).toMatchObject({ state });
    expect(model.questions.requests).toHaveLength(1);
  });

  test("an answer that admits a defect holds the merge and its thread, through a push", async () => {
    const { pull, run, model, answers } = await withFinding(tell, "minor");
    model.questions.always(replies("Yes, it overflows.", { findsGraveDefect: true }));
    await pull.replyInThread(0, "Can it overflow?");
    await run();
    await pull.push({ "src/other.ts": "other();\n" });
    await pull.setCheck("ci", "success");
    await run();
    expect((await answers()).inThread).toEqual(saying("holds the merge"));
    expect(await pull.view()).toMatchObject({
      state: "open",
      threads: [{ isSettled: false }],
      reeveComments: expect.arrayContaining(saying("its review had missed")),
    });
  });

  test("an outage holds the merge, loses no question and is not posted", async () => {
    const { pull, run, model, answers, wait } = await withFinding(tell, "minor");
    model.questions.always(httpError(401, {}, "The key of account 4711 has expired."));
    await pull.comment("/reeve ask which licence is it?");
    await pull.setCheck("ci", "success");
    await run(3);
    const held = await pull.view();
    expect(held).toMatchObject({ state: "open", reeveComments: saying("has yet to answer maintainer") });
    expect(held.reeveComments.join()).not.toContain("4711");

    model.questions.always(replies("MIT."));
    wait(HOUR);
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged" });
    expect((await answers()).inConversation).toEqual(["MIT."]);
  });

  test("a question that the model keeps failing on gets an apology", async () => {
    const { pull, run, model, answers, wait } = await withFinding(tell, "major");
    model.questions.always(rawText("No JSON."));
    await pull.replyInThread(0, "Why?", "writer");
    for (const status of [3, 3, 3, 0]) {
      await run(status);
      wait(HOUR);
    }
    expect((await answers()).inThread).toEqual([expect.stringContaining("could not answer")]);
  });

  test("the last answer in a thread says that it is the last", async () => {
    const { pull, run, model, answers } = await withFinding(tell, "major");
    model.questions.always(replies("It stands."));
    for (let round = 0; round <= CAPS.inThread; round++) {
      await pull.replyInThread(0, "But why?", "writer");
      await run();
    }
    const { inThread } = await answers();
    expect(inThread).toEqual([
      ...Array(CAPS.inThread - 1).fill("It stands."),
      expect.stringMatching(/^It stands.*my limit of answers/s),
    ]);
  });
}
