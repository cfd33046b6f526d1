import { expect, test } from "vitest";
import { allFixed, givesUp, objection, toolCalls } from "../../support/scripted-model.ts";
import type { Tell } from "../../support/story.ts";
import { aReportedFault, WIDGET, widthOf } from "./set-up.ts";

export function revisingStories(tell: Tell) {
  test("Reeve never pushes over a person's commit, even one that lands while the agent works", async () => {
    const { proposed, model, run, repository, branch } = await aReportedFault(tell);
    const pull = await proposed();
    await pull.review("request-changes", "maintainer", "Make it 3.");
    model.fixes({ files: widthOf(3) });
    let head = "";
    model.fixer.next(async () => {
      head = await pull.push(widthOf(9));
      return toolCalls(["write_file", { path: WIDGET, text: widthOf(3)[WIDGET] }]);
    });
    await run();
    await pull.review("request-changes", "writer", "Make it 4.");
    const calls = model.fixer.requests.length;
    await run();
    expect([(await pull.view()).head, await repository.read(branch, WIDGET)]).toEqual([
      head,
      widthOf(9)[WIDGET],
    ]);
    expect(model.fixer.requests).toHaveLength(calls);
  });
}

export function forgeNeutralRevising(tell: Tell) {
  test("its own pull request is reviewed, and merges only on a person's approval of the head", async () => {
    const { proposed, run, model, issue } = await aReportedFault(tell);
    const pull = await proposed();
    await pull.setCheck("ci", "success");
    await pull.review("approve", "stranger");
    expect((await run()).stdout).toContain("someone with write access must approve");
    expect([(await pull.view()).state, model.reviews.length > 0]).toEqual(["open", true]);
    await pull.review("approve", "maintainer");
    await run();
    expect([(await pull.view()).state, (await issue.view()).state]).toEqual(["merged", "closed"]);
  });

  test("an approval does not outlast a revision", async () => {
    const { proposed, run, model } = await aReportedFault(tell);
    const pull = await proposed();
    await pull.review("approve", "maintainer");
    await pull.setCheck("ci", "failure");
    model.fixes({ files: widthOf(3) });
    await run();
    await pull.setCheck("ci", "success");
    expect((await run()).stdout).toContain("someone with write access must approve");
  });

  test("the policy can let it merge with no person, and that earns nobody any trust", async () => {
    const { proposed, run, command, repository } = await aReportedFault(tell, "fix: {needsApproval: false}");
    const pull = await proposed();
    await pull.setCheck("ci", "success");
    await run();
    expect((await pull.view()).state).toBe("merged");
    const { login } = (await repository.forge()).self;
    const shown = await command(["trust", "show", login, "--repo", repository.slug, "--json"]);
    expect(JSON.parse(shown.stdout).score).toBe(50);
  });

  test("it revises for its own review's finding, and takes back what the revision drops", async () => {
    const { issue, run, model, repository, branch, pullFrom } = await aReportedFault(tell);
    model.fixes({ files: { ...widthOf(2), "notes.txt": "scratch\n" } });
    await issue.comment("/reeve fix", "maintainer");
    await run();
    model.always(objection({ quote: "export const width = 2;" }));
    model.fixes({ files: { ...widthOf(3), "notes.txt": null }, summary: "It is 3 now." });
    await run();
    expect(model.fixer.requests.at(-1).prompt).toContain("An empty list makes this throw.");
    expect([await repository.read(branch, WIDGET), await repository.read(branch, "notes.txt")]).toEqual([
      widthOf(3)[WIDGET],
      undefined,
    ]);
    model.always(allFixed());
    await run();
    expect(await (await pullFrom()).view()).toMatchObject({
      verdict: { state: "success" },
      body: expect.stringContaining("It is 3 now."),
    });
  });

  test("each request for changes gets one revision, a stranger's none, and the rounds run out", async () => {
    const { proposed, run, model, repository, branch } = await aReportedFault(tell, "fix: {maxRevisions: 2}");
    const pull = await proposed();
    const widths = [];
    for (const [by, width] of [
      ["stranger", 3],
      ["maintainer", 4],
      ["maintainer", 5],
      ["maintainer", 6],
    ]) {
      await pull.review("request-changes", by, `Make it ${width}.`);
      model.fixes({ files: widthOf(width) });
      await run();
      await run();
      widths.push(await repository.read(branch, WIDGET));
    }
    expect(widths).toEqual([2, 4, 5, 5].map((width) => widthOf(width)[WIDGET]));
    expect(model.fixer.requests.some(({ prompt }) => prompt.includes("Make it 3."))).toBe(false);
    expect(
      (await pull.view()).reeveComments.filter((body) => body.includes("fix.maxRevisions")),
    ).toHaveLength(1);
  });

  test("a hold stops revisions, and a revision that fails is said once", async () => {
    const { proposed, run, model } = await aReportedFault(tell);
    const pull = await proposed();
    const calls = model.fixer.requests.length;
    await pull.comment("/reeve hold");
    await pull.setCheck("ci", "failure");
    await run();
    expect(model.fixer.requests).toHaveLength(calls);
    model.fixer.always(givesUp("The check's failure is not about this change."));
    await pull.comment("/reeve unhold");
    await run();
    await run();
    expect(
      (await pull.view()).reeveComments.filter((body) => body.includes("could not revise")),
    ).toHaveLength(1);
    expect(model.fixer.requests).toHaveLength(calls + 1);
  });

  test("a spent budget ends the revisions, and names its setting", async () => {
    const { proposed, run, env, model, command, repository } = await aReportedFault(
      tell,
      "fix: {dollars: 1}",
    );
    env.REEVE_MODEL_PRICE = "1,1";
    const pull = await proposed();
    await repository.commit("main", {
      ".github/reeve.yml": "issues: {onlyLabels: [question]}\nfix: {dollars: 0.0001}\n",
    });
    const calls = model.fixer.requests.length;
    await pull.review("request-changes", "maintainer", "Make it 3.");
    await run(3);
    expect(model.fixer.requests).toHaveLength(calls);
    expect((await pull.view()).reeveComments.at(-1)).toContain("fix.dollars");
    expect((await command(["stats"])).stdout).toMatch(/Cost of fixes +2 calls/);
  });
}
