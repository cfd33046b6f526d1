import { expect, test } from "vitest";
import { refOf } from "../../../src/domain/pull-sign.ts";
import { approval, objection } from "../../support/scripted-model.ts";
import { POLICY, saying, type Tell } from "../../support/story.ts";

const work = (name: string, lines = 60) => ({
  [`src/${name}.ts`]: Array.from(
    { length: lines },
    (_, line) => `export const ${name}${line} = ${line};\n`,
  ).join(""),
});

export function trustStories(tell: Tell) {
  async function aLedger(policy: string, files = {}) {
    const story = await tell({ [POLICY]: policy, ...files });
    // The fake GitHub's clock runs ahead, and a score leaves out what has not happened yet.
    story.wait(120);
    const trust = (...args: string[]) => story.command(["trust", ...args, "--repo", story.repository.slug]);
    return {
      ...story,
      trust,
      scoreOf: async (login: string) => (await trust("show", login, "--json")).json().score,
    };
  }

  test("a pull request counts once, by how it ended, and a revert takes the credit back", async () => {
    const { greenPull, run, model, scoreOf, repository } = await aLedger("trust: {model: v1}");
    const pull = await greenPull();
    model.next(objection());
    await run();
    await pull.push({ "src/widget.ts": "export const width = 3;\n" });
    await run();
    expect(await scoreOf("writer")).toBe(50);
    await pull.merge();
    await run();
    await run();
    expect(await scoreOf("writer")).toBe(62);

    await repository.commit(
      "main",
      { "notes.md": "Undone.\n" },
      `Revert "Fix the width"\n\nReverts ${repository.slug}${refOf(pull)}`,
    );
    await run();
    expect(await scoreOf("writer")).toBeLessThanOrEqual(50);
  });

  test("spam costs trust until its author is held, and a maintainer's reopening corrects the entry", async () => {
    const { greenPull, run, model, scoreOf } = await aLedger(
      "mode: autonomous\ntrust: {model: v1}\nadmission: {everyone: true}",
    );
    const spam = (name: string) => greenPull({ by: "stranger", title: "chore: tidy", files: work(name, 1) });
    const first = await spam("a");
    await spam("b");
    await spam("c");
    model.always(approval({ malicious: true }));
    await run();
    expect(await scoreOf("stranger")).toBe(5);

    const fourth = await spam("d");
    await run();
    expect(await fourth.view()).toMatchObject({
      state: "open",
      labels: expect.arrayContaining(["trust:untrusted"]),
      reeveComments: saying("held for a maintainer"),
    });
    await fourth.edit({ draft: true });
    await first.reopen();
    await run();
    expect(await scoreOf("stranger")).toBe(20);
    expect((await first.view()).state).toBe("open");
  });

  test("vouching admits a stranger, and blocking holds a writer", async () => {
    const { greenPull, run, trust } = await aLedger("mode: autonomous");
    const [vouched, blocked] = [await greenPull({ by: "stranger" }), await greenPull({ files: work("a") })];
    await trust("vouch", "stranger");
    await trust("block", "writer");
    await run();
    expect([(await vouched.view()).state, (await blocked.view()).state]).toEqual(["merged", "open"]);
  });

  test("size, sensitive paths and code owners hold a merge until a person lifts them", async () => {
    const owners = { CODEOWNERS: "docs/owned.md @maintainer\n" };
    const { greenPull, run } = await aLedger("mode: autonomous\nmerge: {maxLines: 50}", owners);
    const limited = await greenPull({ files: { ...work("a"), "scripts/release.sh": "echo\n" } });
    const owned = await greenPull({ files: { "docs/owned.md": "Words.\n" } });
    await run();
    expect(await limited.view()).toMatchObject({
      state: "open",
      reeveComments: [expect.stringMatching(/maxLines.*sensitive path/s)],
    });
    expect(await owned.view()).toMatchObject({
      state: "open",
      reeveComments: saying("needs the approval of maintainer"),
    });
    await limited.comment("/reeve approve");
    await owned.review("approve", "maintainer", "LGTM");
    await run();
    expect([(await limited.view()).state, (await owned.view()).state]).toEqual(["merged", "merged"]);
  });

  test("a branch that is only behind is updated, and merges once green with no new review", async () => {
    const { greenPull, run, repository, model } = await tell();
    await repository.protect("develop", { checks: ["ci"], upToDate: true });
    const [first, second] = [await greenPull(), await greenPull({ files: work("a", 1) })];
    const { head } = await second.view();
    await expect.poll(() => run().then(second.view), { timeout: 30_000 }).not.toMatchObject({ head });
    expect([(await first.view()).state, (await second.view()).state]).toEqual(["merged", "open"]);
    await second.setCheck("ci", "success");
    await expect.poll(() => run().then(second.view), { timeout: 30_000 }).toMatchObject({ state: "merged" });
    expect(model.reviews).toHaveLength(2);
  });

  test("a pause stops all writes at once, even in the middle of a review", async () => {
    const { greenPull, run, command, model, repository, tap } = await tell();
    const pull = await greenPull();
    model.next(async () => {
      await command(["pause", repository.slug]);
      tap.requests.length = 0;
      return approval();
    });
    expect((await run()).stderr).toContain("is paused");
    await run();
    expect(tap.writes()).toEqual([]);
    await command(["resume", repository.slug]);
    await run();
    expect(await pull.view()).toMatchObject({ state: "merged" });
  });
}
