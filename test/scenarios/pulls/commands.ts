import { expect, test } from "vitest";
import { refOf } from "../../../src/domain/pull-sign.ts";
import { httpError, objection } from "../../support/scripted-model.ts";
import { A_TOKEN } from "../../support/secrets.ts";
import { POLICY, saying, type Tell } from "../../support/story.ts";

export function commandStories(tell: Tell) {
  test("a stranger is held until a maintainer asks, and again after a push", async () => {
    const { greenPull, run, model } = await tell({});
    const pull = await greenPull({ by: "stranger" });
    const held = {
      verdict: { state: "pending" },
      reeveComments: [...saying("it takes write access"), ...saying("waiting for a maintainer")],
    };
    await pull.comment("/reeve review", "stranger");
    await run();
    expect(await pull.view()).toMatchObject(held);
    expect(model.requests).toEqual([]);

    await pull.comment("Looks harmless.\n\n/reeve review");
    await run();
    expect(await pull.view()).toMatchObject({ verdict: { state: "success" } });

    await pull.push({ "src/more.ts": "more();\n" });
    await run();
    expect(await pull.view()).toMatchObject(held);
    expect(model.reviews).toHaveLength(1);
  });

  test("/reeve approve does not cover a commit pushed after it, even with the store lost", async () => {
    const { greenPull, run, model, loseStore } = await tell();
    const pull = await greenPull();
    model.always(objection());
    await run();
    await pull.comment("/reeve approve");
    await pull.push({ "src/pay.ts": "pay();\n" });
    await pull.setCheck("ci", "success");
    for (const before of [() => {}, loseStore]) {
      before();
      await run();
      expect(await pull.view()).toMatchObject({
        state: "open",
        verdict: { state: "failure" },
        reeveComments: [expect.stringContaining("REQUEST CHANGES"), ...saying("not taken")],
      });
    }
  });

  test("/reeve approve covers a commit pushed before it that Reeve had not yet seen", async () => {
    const { greenPull, run, model } = await tell();
    const pull = await greenPull();
    model.always(objection());
    await run();
    await pull.push({ "src/pay.ts": "pay();\n" });
    await pull.setCheck("ci", "success");
    await pull.comment("/reeve approve");
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged" });
  });
}

/** The forge contract covers all that these ask of a forge, so they are told on the fake only. */
export function forgeNeutralCommands(tell: Tell) {
  test("a command in a thread is refused in that thread, once", async () => {
    const { greenPull, run, repository } = await tell({});
    const pull = await greenPull();
    await pull.startThread({ path: "src/widget.ts", line: 1, body: "/reeve approve" });
    await run();
    await run();
    const { threads, comments } = await (await repository.forge()).pulls.snapshot(pull.number);
    const [given, ...replies] = threads[0].comments;
    expect(await repository.reactionsTo(given.url)).toEqual(["confused"]);
    expect(replies.map(({ body }) => body)).toEqual(saying("only in an ordinary comment"));
    expect(comments).toHaveLength(1);
  });

  test("each command gets a reaction, and a maintainer hears once why theirs was refused", async () => {
    const { greenPull, run, repository, loseStore, tap } = await tell({});
    const pull = await greenPull();
    await pull.comment("/reeve hold");
    await pull.comment("/reeve aprove");
    await pull.comment("/reeve approve", "stranger");
    await run();
    const { comments } = await (await repository.forge()).pulls.snapshot(pull.number);
    const reactions = await Promise.all(comments.slice(0, 3).map(({ url }) => repository.reactionsTo(url)));
    expect(reactions).toEqual([["+1"], ["confused"], ["confused"]]);
    await run();
    loseStore();
    await run();
    const refusals = (await pull.view()).reeveComments.filter((body) => body.includes("not taken"));
    expect(refusals).toEqual(saying("Did you mean `/reeve approve`?"));
    expect(tap.writes().filter(({ path }) => /\/(reactions|award_emoji)$/.test(path))).toHaveLength(3);
  });

  test("/reeve approve lifts a rule's blocker and an incomplete review, but no failed check", async () => {
    const { greenPull, run, model, command, repository } = await tell();
    const pull = await greenPull({ files: { "src/auth.ts": `const token = "${A_TOKEN}";\n` } });
    await pull.setCheck("ci", "failure");
    model.always(httpError(503));
    await run(3);
    await pull.comment("/reeve approve");
    await run();
    expect(await pull.view()).toMatchObject({
      state: "open",
      verdict: { state: "success" },
      reeveComments: saying("Approved by maintainer"),
    });

    await pull.setCheck("ci", "success");
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged" });
    const { history } = (await command(["explain", `${repository.slug}${refOf(pull)}`, "--json"])).json();
    expect(history).toContainEqual(
      expect.objectContaining({ action: "/reeve approve from maintainer", outcome: "done" }),
    );
  });

  test("/reeve approve never lifts a conflict", async () => {
    const { greenPull, run, repository, tap } = await tell();
    const pull = await greenPull();
    await repository.commit("develop", { "src/widget.ts": "export const width = 9;\n" });
    await pull.comment("/reeve approve");
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "success" } });
    expect(tap.writes().filter(({ path }) => path.endsWith("/merge"))).toEqual([]);
  });

  test("only an admin can approve their own pull request", async () => {
    const { greenPull, run, model } = await tell();
    const byWriter = await greenPull();
    const byAdmin = await greenPull({ by: "maintainer", files: { "src/other.ts": "other();\n" } });
    model.always(objection());
    await byWriter.comment("/reeve approve", "writer");
    await byAdmin.comment("/reeve approve", "maintainer");
    await run();
    expect(await byWriter.view()).toMatchObject({
      state: "open",
      reeveComments: expect.arrayContaining(saying("only an admin")),
    });
    expect(await byAdmin.view()).toMatchObject({ state: "merged" });
  });

  test.each([
    ["the policy's allowlist", "admission:\n  allow: [Stranger]\n", {}],
    ["the operator's allowlist", "", { ALLOWED_NON_WRITE_USERS: "someone, stranger" }],
    ["opening up to everyone", "admission:\n  everyone: true\n", {}],
  ])("%s admits a stranger", async (_name, policy, variables) => {
    const { greenPull, run, env } = await tell({ [POLICY]: `mode: autonomous\n${policy}` });
    Object.assign(env, variables);
    const pull = await greenPull({ by: "stranger" });
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged" });
  });

  test("a quoted, fenced or stranger's /reeve approve does nothing", async () => {
    const { greenPull, run, model } = await tell();
    const pull = await greenPull();
    model.always(objection());
    await pull.comment("> /reeve approve\n\nNot yet.");
    await pull.comment("```\n/reeve approve\n```");
    await pull.comment("/reeve approve", "stranger");
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "failure" } });
  });

  test("a broken policy stops all automation, visibly, and /reeve approve still passes the check", async () => {
    const { greenPull, run, model } = await tell({ [POLICY]: "mode: autonomous\nmerg:\n  noCi: true\n" });
    const pull = await greenPull();
    expect((await run(2)).stderr).toContain('.github/reeve.yml:2: unknown key "merg". Did you mean "merge"?');
    expect(await pull.view()).toMatchObject({
      labels: [],
      verdict: { state: "failure" },
      reeveComments: saying("policy is broken"),
    });

    await pull.comment("/reeve approve");
    await run(2);
    expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "success" } });
    expect(model.requests).toEqual([]);
  });
}
