import { expect, test } from "vitest";
import { triaged } from "../../support/issue-answers.ts";
import { toolCall } from "../../support/scripted-model.ts";
import { A_TOKEN } from "../../support/secrets.ts";
import { AUTONOMOUS, POLICY, saying, type Tell } from "../../support/story.ts";

const SPAM = triaged({ verdict: "close", closeReason: "spam", reply: "This is an advertisement." });

export function triageStories(tell: Tell) {
  test("commands get their reactions, and a mistyped one a single reply, even with the store lost", async () => {
    const { repository, run, loseStore, tap } = await tell({});
    const issue = await repository.openIssue();
    await issue.comment("/reeve stop", "maintainer");
    await issue.comment("/reeve resme", "maintainer");
    await run();
    await run();
    const reactions = tap.writes().filter(({ path }) => /\/(reactions|award_emoji)$/.test(path));
    expect(reactions.map(({ body }) => body)).toEqual([
      expect.stringMatching(/"(\+1|thumbsup)"/),
      expect.stringContaining('"confused"'),
    ]);
    loseStore();
    await run();
    expect((await issue.view()).reeveComments).toEqual(saying("Did you mean `/reeve resume`?"));
  });

  test("a valid report is labelled, pointed at its original, acknowledged and left alone", async () => {
    const { repository, run, model } = await tell({
      ".github/ISSUE_TEMPLATE/bug.md": "<!-- Give the widget's serial -->",
    });
    await repository.createLabels(["bug"]);
    const original = await repository.openIssue({ title: "Widget overflows its frame" });
    const copy = await repository.openIssue({ title: "The widget overflows" });
    model.always(
      triaged({
        verdict: "valid",
        reply: "Thanks.",
        labels: ["Bug", "invented", "completed"],
        duplicates: [original.number, copy.number],
      }),
    );
    await run();
    expect(await copy.view()).toEqual({
      state: "open",
      labels: ["bug"],
      reeveComments: saying(`the same as #${original.number}.`),
    });
    expect((await original.view()).reeveComments).toEqual([expect.not.stringContaining("the same as")]);
    expect(model.requests[0].prompt).toContain("the widget's serial");

    await copy.comment("It also happens on Tuesdays.");
    await run();
    expect((await copy.view()).reeveComments).toHaveLength(1);
    await copy.comment("Can a human please look at this?");
    await run();
    expect(await copy.view()).toMatchObject({
      labels: expect.arrayContaining(["needs-maintainer"]),
      reeveComments: [expect.anything(), expect.stringContaining("leaving this to a maintainer")],
    });
  });

  test("an answer rests on the default branch, and links only to files that exist", async () => {
    const { repository, run, model, env } = await tell({
      "docs/width.md": `Set WIDTH to resize it.\n${A_TOKEN}\n`,
    });
    env.REEVE_ISSUE_MODEL = "openai-compatible/talker";
    const issue = await repository.openIssue({ title: "How do I resize it?" });
    const sources = [
      { path: "docs/width.md", line: 1 },
      { path: "docs/absent.md", line: 1 },
    ];
    model.next(
      toolCall("search_files", { text: "resize" }),
      toolCall("read_file", { path: "docs/width.md" }),
    );
    model.next(
      triaged({ verdict: "valid", answersQuestion: true, reply: "Set `WIDTH`. @maintainer", sources }),
    );
    await run();
    expect(model.requests[1].prompt).toContain("Set WIDTH to resize it.");
    expect(JSON.stringify(model.requests)).not.toContain(A_TOKEN);
    expect(JSON.parse(model.requests[0].body).model).toBe("talker");
    const { labels, reeveComments } = await issue.view();
    expect(labels).toEqual(["awaiting-response"]);
    expect(reeveComments[0]).toMatch(/\]\(http\S+\/[0-9a-f]{40}\/docs\/width\.md\S*\)/);
    expect(reeveComments[0]).not.toMatch(/absent|@maintainer/);
  });

  test("spam is closed with the reason, a reopening stands, and a maintainer's own issue is never closed", async () => {
    const { repository, run, model } = await tell();
    const [spam, own] = [
      await repository.openIssue({ title: "Cheap watches" }),
      await repository.openIssue({ title: "Watches", by: "writer" }),
    ];
    model.always(SPAM);
    await run();
    expect(await spam.view()).toEqual({
      state: "closed",
      labels: [],
      reeveComments: saying("because it looks like spam"),
    });
    expect(await own.view()).toMatchObject({
      state: "open",
      reeveComments: [expect.not.stringMatching(/spam|advertisement/)],
    });
    await spam.reopen();
    await run();
    expect(await spam.view()).toMatchObject({ state: "open" });
  });

  test("an issue that was idle when Reeve came is left alone", async () => {
    const { repository, run, model, wait, tap } = await tell();
    await repository.openIssue({});
    model.always(triaged());
    wait(25 * 60);
    await run();
    expect([tap.writes(), model.requests]).toEqual([[], []]);
  });
}

/** The forge contract covers all that these ask of a forge, so they are told on the fake only. */
export function forgeNeutralTriage(tell: Tell) {
  test("assist mode only recommends closing, and the closing is not sent later", async () => {
    const { repository, run, model } = await tell({});
    const issue = await repository.openIssue({ title: "Cheap watches" });
    model.always(SPAM);
    await run();
    await repository.commit("main", AUTONOMOUS);
    await run();
    expect(await issue.view()).toMatchObject({
      state: "open",
      reeveComments: saying("A maintainer may close this"),
    });
  });

  test("a possible vulnerability is pointed to the security policy, and not discussed", async () => {
    const { repository, run, model } = await tell({ "SECURITY.md": "Write to us privately.\n" });
    const issue = await repository.openIssue({ title: "Anyone can read my files" });
    model.always(triaged({ vulnerability: true, reply: "Here is how to exploit it." }));
    await run();
    await issue.comment("What do you think?");
    await run();
    const { labels, reeveComments } = await issue.view();
    expect(labels).toEqual(["needs-maintainer"]);
    expect(reeveComments).toEqual([expect.stringMatching(/report it privately.*SECURITY\.md/)]);
    expect(reeveComments[0]).not.toContain("exploit");

    await issue.comment("/reeve resume", "maintainer");
    await run();
    expect(await issue.view()).toMatchObject({
      labels: expect.arrayContaining(["needs-maintainer"]),
      reeveComments: [reeveComments[0], expect.stringContaining("may still be a security vulnerability")],
    });
    await issue.comment("/reeve triage", "maintainer");
    await run();
    expect((await issue.view()).reeveComments[2]).toContain("exploit");
  });

  test("the policy can limit Reeve to labelled issues, and /reeve triage takes up any", async () => {
    const { repository, run, model } = await tell({ [POLICY]: "issues:\n  onlyLabels: [question]\n" });
    await repository.createLabels(["question"]);
    const [labelled, other] = [
      await repository.openIssue({ labels: ["question"] }),
      await repository.openIssue({}),
    ];
    const replies = async () => [
      (await labelled.view()).reeveComments.length,
      (await other.view()).reeveComments.length,
    ];
    model.always(triaged());
    await other.comment("/reeve triage");
    await run();
    expect((await other.view()).reeveComments).toEqual(saying("was not taken: it takes write access"));
    await other.comment("/reeve triage", "maintainer");
    await run();
    await run();
    expect(await replies()).toEqual([1, 2]);
  });

  test.each(["[question, '!private']", "['!private']"])("onlyLabels: %s makes an exception", async (list) => {
    const { repository, run, model } = await tell({ [POLICY]: `issues:\n  onlyLabels: ${list}\n` });
    await repository.createLabels(["question", "private"]);
    const wanted = await repository.openIssue({ labels: ["question"] });
    const excepted = await repository.openIssue({ labels: ["question", "private"] });
    model.always(triaged());
    await run();
    expect((await wanted.view()).reeveComments).toHaveLength(1);
    expect((await excepted.view()).reeveComments).toEqual([]);
  });
}
