import { expect, test } from "vitest";
import { converses, triaged } from "../../support/issue-answers.ts";
import { httpError, refusal } from "../../support/scripted-model.ts";
import type { Tell } from "../../support/story.ts";
import { aConversation, awaiting } from "./conversation.ts";

export function issueFaultStories(tell: Tell) {
  test("security words keep an issue private only until the model has read it", async () => {
    const { repository, model, run, wait } = await tell();
    const ordinary = await repository.openIssue({ title: "Uploads fail the CSRF check" });
    const flaw = await repository.openIssue({ title: "Stored XSS in the file name" });
    const resumed = await repository.openIssue({ title: "Stored XSS in the caption" });
    model.always(httpError(503));
    await run(3);
    for (const issue of [ordinary, flaw])
      expect(await issue.view()).toMatchObject({
        labels: ["needs-maintainer"],
        reeveComments: [expect.stringContaining("If it is a vulnerability, please report it privately")],
      });

    model.always(({ prompt }) => triaged({ vulnerability: prompt.includes("Title: Stored XSS") }));
    await resumed.comment("/reeve resume", "maintainer");
    wait(5);
    await run();
    expect(await ordinary.view()).toMatchObject({
      labels: ["awaiting-response"],
      reeveComments: [expect.stringContaining("Which version")],
    });
    for (const issue of [flaw, resumed])
      expect(await issue.view()).toMatchObject({
        labels: ["needs-maintainer"],
        reeveComments: [expect.stringContaining("will not discuss it here")],
      });
  });

  test("neither a failing model nor a failing forge leaves it in processing", async () => {
    const { issue, look, model, run, wait, tap } = await aConversation(tell);
    await issue.comment("Version 2.");
    model.next(httpError(503));
    await run(3);
    expect(await look()).toEqual(awaiting(1));

    tap.before = async ({ isWrite, path }) =>
      isWrite && /\/(comments|notes)$/.test(path) ? { status: 500, message: "Server error" } : undefined;
    wait(5);
    await run(3);
    expect(await look()).toEqual(awaiting(1));

    tap.before = async () => {};
    wait(5);
    await run();
    expect([await look(), model.requests.length]).toEqual([awaiting(2), 4]);
  });
}

/** The forge contract covers all that these ask of a forge, so they are told on the fake only. */
export function forgeNeutralIssueFaults(tell: Tell) {
  test("what the model will not answer goes to a maintainer", async () => {
    const { issue, look, model, run } = await aConversation(tell);
    await issue.comment("Version 2.");
    model.next(refusal());
    await run(3);
    expect(await look()).toMatchObject({ labels: ["completed", "needs-maintainer"], replies: 2 });
  });

  test("a stranger cannot run up a bill", async () => {
    const { issue, look, model, run, wait } = await aConversation(
      tell,
      "budget: {callsPerStrangerPerDay: 1}",
    );
    await issue.comment("Version 2.");
    expect((await run(3)).stdout).toContain("callsPerStrangerPerDay");
    expect([await look(), model.requests.length]).toEqual([awaiting(1), 1]);
    wait(24 * 60);
    // One day's call goes to reading the comment, and the next day's to answering it.
    await run(3);
    wait(24 * 60);
    await run();
    expect(await look()).toMatchObject({ replies: 2 });
  });

  test("killed after each write, and its store lost each time, Reeve answers each turn once", async () => {
    const { repository, model, runKilledAtEachWrite, loseStore } = await tell();
    model.always(converses);
    const issue = await repository.openIssue({});
    const afterEachKill = async () => {
      expect((await issue.view()).labels.length).toBeLessThanOrEqual(1);
      loseStore();
    };
    const seen = [];
    for (const comment of [undefined, "Version 2.", "Thanks!"]) {
      if (comment) await issue.comment(comment);
      expect(await runKilledAtEachWrite(afterEachKill)).toBeGreaterThan(1);
      const { labels, reeveComments } = await issue.view();
      seen.push([labels, reeveComments.length]);
    }
    expect(seen).toEqual([
      [["awaiting-response"], 1],
      [["awaiting-response"], 2],
      [["completed"], 2],
    ]);
  });
}
