import { expect, test } from "vitest";
import { marker } from "../../src/domain/own.ts";
import { approval, objection } from "../support/scripted-model.ts";
import { A_TOKEN } from "../support/secrets.ts";
import { POLICY, saying } from "../support/story.ts";

export function postingStories(tell) {
  test("findings with no place in the diff go in the summary, and the others on their lines", async () => {
    const { greenPull, run, model } = await tell({ "src/old.ts": "untouched();\n" });
    const pull = await greenPull({
      files: { "src/widget.ts": "one();\ntwo();\nthree();\n", "src/b.ts": "b();\n" },
    });
    const at = (path, line, quote) => ({
      ...JSON.parse(objection({ path, line, quote }).text).findings[0],
      message: `A fault in ${quote || "the file"}`,
    });
    const sound = ["one();", "two();", "three();"].map((quote, index) =>
      at("src/widget.ts", index + 1, quote),
    );
    const findings = [...sound, at("src/b.ts", 0, ""), at("src/old.ts", 1, "untouched();")];
    model.always(approval({ findings }));
    await run();
    const { verdict, threads, reeveComments } = await pull.view();
    expect(verdict.state).toBe("failure");
    expect(threads.map(({ path, line }) => `${path}:${line}`)).toEqual(
      [1, 2, 3].map((n) => `src/widget.ts:${n}`),
    );
    for (const { message } of findings.slice(3)) expect(reeveComments).toEqual(saying(message));
  });

  test("an author who resolves the thread of a blocker clears nothing", async () => {
    const { greenPull, run, model } = await tell({
      [POLICY]: "mode: autonomous\nadmission: {everyone: true}",
    });
    const pull = await greenPull({ by: "stranger" });
    model.next(objection());
    await run();
    Object.assign(pull.record.threads[0], { resolved: true, resolvedBy: pull.record.author });
    await run();
    await pull.push({ "notes.md": "More.\n" });
    await pull.setCheck("ci", "success");
    await run();
    expect(await pull.view()).toMatchObject({ state: "open", verdict: { state: "failure" } });
  });

  test("with its store lost, Reeve finds its comment on the second page, behind a stranger's copy", async () => {
    const { greenPull, run, loseStore, model } = await tell({});
    const pull = await greenPull();
    const copy = `${marker("review")}\nNot by Reeve.`;
    await pull.comment(copy, "stranger");
    for (let index = 0; index < 100; index++) await pull.comment("+1", "stranger");
    await run();
    loseStore();
    await pull.push({ "src/widget.ts": "export const width = 3;\n" });
    model.next(objection());
    await run();
    expect((await pull.view()).reeveComments).toEqual(saying("REQUEST CHANGES"));
    expect(pull.record.comments[0].body).toBe(copy);
  });

  test("a token that the model splits with an invisible character is masked all the same", async () => {
    const { greenPull, run, model, tap } = await tell();
    const pull = await greenPull();
    const [start, end] = [A_TOKEN.slice(0, 12), A_TOKEN.slice(12)];
    const hidden = String.fromCodePoint(0x2061);
    model.always(objection({ message: `Überall 👍 ${start}${hidden}${end}` }));
    await run();
    expect((await pull.view()).reeveComments).toEqual(saying("Überall 👍"));
    const sent = tap
      .writes()
      .map(({ body }) => body)
      .join();
    for (const piece of [end, hidden]) expect(sent).not.toContain(piece);
  });
}
