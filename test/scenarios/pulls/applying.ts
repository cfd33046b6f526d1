import { expect, test } from "vitest";
import type { GitHubPull } from "../../support/github/staged-pull.ts";
import type { GitLabPull } from "../../support/gitlab/staged-pull.ts";
import { answer, approval } from "../../support/scripted-model.ts";
import { POLICY, type Tell } from "../../support/story.ts";

const PATH = "src/widget.ts";
const CODE = "\uFEFF// Sizes.\r\nexport const width = 2;\r\nexport const height = 0;";
const FILES = { [PATH]: CODE, "test/widget.test.ts": "check(width);\n" };
const finding = (severity: string, line: number, quote: string, suggestion: string) => ({
  path: PATH,
  aspect: "quality",
  message: `Line ${line} is off by one.`,
  ...{ severity, line, quote, suggestion },
});
const WIDTH = finding("major", 2, "export const width = 2;", "export const width = 3;");
const HEIGHT = finding("nit", 3, "export const height = 0;", "// Never zero.\nexport const height = 1;");
const APPROVAL_NEEDED = "Reeve wrote part of it";

const isPush = ({ path, body, isWrite }) =>
  isWrite && (/\/(contents|repository\/commits)$/.test(path) || body.includes("updateRefs"));
const repliesIn = ({ reeveComments }) => reeveComments.slice(1).map((body) => body.replace(/^.*\n/, ""));

async function reviewed(tell: Tell, { by = "writer" } = {}) {
  const story = await tell({ [POLICY]: "mode: autonomous\nadmission: { everyone: true }\n" });
  const pull = await story.greenPull({ files: FILES, by });
  story.model.next(approval({ findings: [WIDTH, HEIGHT] }));
  story.model.always(({ schema, prompt }) =>
    schema.properties.mended ? answer({ mended: prompt.match(/\b[0-9a-f]{8}\b/g) }) : approval(),
  );
  await story.run();
  return { ...story, pull, head: (await pull.view()).head };
}

export function applyingStories(tell: Tell) {
  test("suggestions become one commit, through a crash, and no rewrite spares it a person's approval", async () => {
    const { pull, repository, run, runKilledAtEachWrite, tap } = await reviewed(tell);
    expect((await pull.view()).reeveComments[0]).toContain(
      "```diff\n-export const height = 0;\n+// Never zero.\n+export const height = 1;\n```",
    );
    await pull.replyInThread(0, "/reeve apply", "writer");
    await pull.comment("/reeve apply");
    expect(await runKilledAtEachWrite(undefined, isPush)).toBe(1);
    const { head, ...view } = await pull.view();
    const committed = await (await repository.forge()).files.sources(head).read(PATH);
    expect(Buffer.from(committed).toString()).toBe(
      "\uFEFF// Sizes.\r\nexport const width = 3;\r\n// Never zero.\r\nexport const height = 1;",
    );
    expect(repliesIn(view).map((reply) => reply.replace(/\b[0-9a-f]{7,8}\b/g, "ID"))).toEqual([
      [
        "Applied 2 suggestions in ID:",
        "- `src/widget.ts`, line 2 (`ID`)",
        "- `src/widget.ts`, line 3 (`ID`)",
        "",
        "Pull the branch before you push to it again. Reeve reviews the new commit next. Since Reeve wrote part of it, a maintainer has to approve it before it merges.",
      ].join("\n"),
    ]);

    await pull.rebase({ ...FILES, [PATH]: "export const width = 3;\n" });
    await pull.setCheck("ci", "success");
    await run();
    expect((await pull.view()).reeveComments[0]).toContain(APPROVAL_NEEDED);
    await pull.review("approve");
    await run();
    expect([(await pull.view()).state, tap.requests.filter(isPush).length]).toEqual(["merged", 1]);
  });

  test("a fork gets the patch until it allows edits, and its commit is known in a new pull request", async () => {
    const { pull, run, head } = await reviewed(tell, { by: "stranger" });
    await pull.replyInThread(0, "/reeve apply", "stranger");
    await run();
    const refused = await pull.view();
    expect(refused.head).toBe(head);
    expect(repliesIn(refused)).toEqual([
      expect.stringMatching(/Allow (edits|commits).*\+export const width = 3;.*git apply/s),
    ]);

    await pull.edit({ allowsEdits: true });
    await pull.replyInThread(0, "/reeve apply", "stranger");
    await run();
    expect(repliesIn(await pull.view())[1]).toContain("Applied 1 suggestion in");

    const again = await pull.withSameHead("main");
    await pull.close();
    await again.setCheck("ci", "success");
    await run();
    expect((await again.view()).reeveComments[0]).toContain(APPROVAL_NEEDED);
  });
}

export function forgeNeutralApplying(tell: Tell) {
  test("opening a pull request from someone else's branch gives no way to commit to it", async () => {
    const { pull, repository, run, tap, model } = await reviewed(tell, { by: "stranger" });
    const theirs = await repository.openPull({ files: { [PATH]: CODE }, by: "writer" });
    model.next(approval({ findings: [WIDTH] }));
    const [forked, inside] = ([pull, theirs] as (GitHubPull | GitLabPull)[]).map(({ record }) => record);
    // Each is now by a stranger to its branch.
    [forked.author, inside.author] = [inside.author, forked.author];
    await pull.edit({ allowsEdits: true });
    await run();
    await pull.comment("/reeve apply", "writer");
    await theirs.comment("/reeve apply", "stranger");
    await run();
    expect(tap.requests.filter(isPush)).toEqual([]);
    expect(repliesIn(await pull.view())).toEqual([expect.stringMatching(/not its author's.*git apply/s)]);
    expect(repliesIn(await theirs.view())).toEqual([expect.stringContaining("not in a fork of yours")]);
  });

  test("nothing is committed in a dry run, in shadow mode, switched off, or after a push", async () => {
    const { pull, repository, run, tap } = await reviewed(tell);
    await pull.comment("/reeve apply", "writer");
    await run(0, "--dry-run");
    await repository.commit("main", { [POLICY]: "mode: shadow\n" });
    await run();
    await repository.commit("main", { [POLICY]: "mode: assist\nabilities: { apply: false }\n" });
    await run();
    expect(repliesIn(await pull.view())).toEqual([expect.stringMatching(/abilities\.apply.*git apply/s)]);

    await repository.commit("main", { [POLICY]: "mode: assist\n" });
    await pull.comment("/reeve apply", "writer");
    await pull.push({ [PATH]: CODE.replace("Sizes.", "Sizes,\r\n// in pixels.") });
    await run();
    expect((await pull.view()).reeveComments.join()).toContain("not made for the present commit");
    expect(tap.requests.filter(isPush)).toEqual([]);
  });
}
