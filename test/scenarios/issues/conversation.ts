import { expect, test } from "vitest";
import { converses, replied } from "../../support/issue-answers.ts";
import { readsReplies } from "../../support/scripted-model.ts";
import type { Actor } from "../../support/stage.ts";
import { POLICY, type Tell } from "../../support/story.ts";

/** An issue on which Reeve has asked its first question. */
export async function aConversation(tell: Tell, policy = "mode: autonomous", by: Actor = "stranger") {
  const story = await tell({ [POLICY]: policy });
  story.model.always(converses);
  const issue = await story.repository.openIssue({ title: "The widget is too wide", by });
  await story.run();
  const look = async () => {
    const { state, labels, reeveComments } = await issue.view();
    return { state, labels: labels.toSorted(), replies: reeveComments.length };
  };
  /** Someone writes, Reeve makes a pass, and this is what they then see. */
  const say = async (body: string, by?: Parameters<typeof issue.comment>[1]) => {
    await issue.comment(body, by);
    await story.run();
    return look();
  };
  return { ...story, issue, look, say };
}

export const awaiting = (replies: number) => ({ state: "open", labels: ["awaiting-response"], replies });
const completed = (replies: number) => ({ state: "open", labels: ["completed"], replies });

export function conversationStories(tell: Tell) {
  test("three turns lead to completion, and a later comment reopens it", async () => {
    const { issue, look, say, model, command, repository, tap, run } = await aConversation(tell);
    expect(await look()).toEqual(awaiting(1));
    let meanwhile;
    model.next(async () => {
      meanwhile = await look();
      return replied();
    });
    await issue.comment("Version 2.");
    expect(await say("On Linux.")).toEqual(awaiting(2));
    expect(meanwhile.labels).toEqual(["processing"]);
    expect(model.requests.at(-1).prompt).toMatch(
      /too wide.*from you.*Which version.*the creator.*Version 2\..*On Linux\./s,
    );
    expect(await say("/reeve ask Thanks, but why does it still fail?")).toEqual(awaiting(3));
    expect(await say("Works now, thanks!")).toEqual(completed(3));
    expect((await command(["stats", "--json"])).json().repositories).toMatchObject([
      {
        repository: repository.slug,
        completionRate: 1,
        replies: { count: 3 },
        spend: [{ issue: { calls: 7 } }],
      },
    ]);

    const writes = tap.writes().length;
    await run();
    expect(tap.writes()).toHaveLength(writes);
    expect(await say("It is back.")).toEqual(awaiting(4));
    await issue.close("stranger");
    await run();
    expect((await command(["stats", "--json"])).json().repositories).toMatchObject([{ settledRate: 1 }]);
  });

  test("silence completes it, whatever bystanders and bots say, and closes nothing", async () => {
    const { look, say, wait, run, command, repository, issue } = await aConversation(tell);
    expect(await say("Works now!", "ci-bot")).toEqual(awaiting(1));
    expect((await command(["issue", `${repository.slug}#${issue.number}`, "--json"])).json()).toMatchObject({
      next: "wait",
    });
    wait(25 * 60);
    await run();
    expect(await look()).toEqual(completed(1));
    expect(await say("Sorry, I was away. Version 2.")).toMatchObject({ replies: 2 });
  });

  test("where the policy closes on completion, the creator's next word reopens it", async () => {
    const { say } = await aConversation(tell, "mode: autonomous\nissues: {closeOnCompletion: true}");
    expect(await say("Thanks!")).toEqual({ ...completed(1), state: "closed" });
    expect(await say("No, it is broken again.")).toEqual(awaiting(2));
  });

  test("a comment that arrives while Reeve writes is answered with the one before it", async () => {
    const { issue, say, model } = await aConversation(tell);
    model.next(() => issue.comment("And on Windows.").then(() => replied()));
    expect(await say("Version 2.")).toEqual(awaiting(2));
    expect(model.requests.at(-1).prompt).toContain("And on Windows.");
  });

  test("a second person is answered, and what the model read as settled outlasts the store", async () => {
    const { say, look, issue, model, loseStore, run } = await aConversation(tell, "", "writer");
    model.issueReplies.always(readsReplies({ "Same here": "no-answer", "my proxy": "settled" }));
    expect(await say("Same here.", "stranger")).toEqual(awaiting(1));
    expect(await say("Can the width be set for each widget?", "stranger")).toEqual(awaiting(2));
    expect((await issue.view()).reeveComments[1]).toMatch(/In reply to \[`stranger`\]\(http/);
    expect(await say("It was my proxy all along.", "writer")).toEqual(completed(2));
    expect(model.issueReplies.requests).toHaveLength(3);

    loseStore();
    model.issueReplies.always(readsReplies());
    await run();
    expect([await look(), model.issueReplies.requests.length]).toEqual([completed(2), 3]);
  });

  test("two bots cannot set each other off", async () => {
    const { say, repository, run, model } = await aConversation(tell);
    const anotherReeve = "<!-- reeve:reply to=issue kind=asks -->\nWhich version is it?";
    expect(await say(anotherReeve)).toEqual(awaiting(1));
    expect(await say("@reeve-bot the build failed. /reeve triage", "ci-bot")).toEqual(awaiting(1));
    const byBot = await repository.openIssue({ by: "ci-bot" });
    await byBot.comment("Still failing.");
    await run();
    expect(await byBot.view()).toMatchObject({ labels: [], reeveComments: [] });
    expect(model.requests).toHaveLength(1);
  });
}

/** The forge contract covers all that these ask of a forge, so they are told on the fake only. */
export function forgeNeutralConversations(tell: Tell) {
  test.each([
    ["after the last allowed reply", "commentHandling: {maxCommentCount: 1}", "Version 2."],
    ["when the creator asks for a person", "", "I want to talk to a human."],
  ])("it is handed over once %s, until /reeve resume", async (_name, policy, comment) => {
    const { say } = await aConversation(tell, policy);
    const handedOver = { state: "open", labels: ["completed", "needs-maintainer"], replies: 2 };
    expect(await say(comment)).toEqual(handedOver);
    expect(await say("Hello?")).toEqual(handedOver);
    expect(await say("/reeve resume", "maintainer")).toMatchObject({ replies: 3 });
  });

  test.each(["I will take this one.", "/reeve stop"])(
    "Reeve steps back when a maintainer says %j",
    async (words) => {
      const { say, loseStore } = await aConversation(tell);
      expect(await say(words, "maintainer")).toEqual(completed(1));
      loseStore();
      expect(await say("Version 2.")).toEqual(completed(1));
    },
  );
}
