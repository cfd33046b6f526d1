import { afterAll, beforeAll, expect, test } from "vitest";
import { aWatchedStory } from "../support/dashboard.ts";
import { startGitHubStage } from "../support/github/stage.ts";
import { allFixed, objection } from "../support/scripted-model.ts";

let stage;
beforeAll(async () => {
  stage = await startGitHubStage();
});
afterAll(() => stage.stop());

const CODE = { quote: "export const width = 2;", suggestion: "export const width = 3;" };
const LONG = `It is <b>too</b> narrow. ${"The label no longer fits. ".repeat(42)}So it wraps.`;

test("in shadow mode, a finding and the comment can be read whole, also after the end", async () => {
  const { greenPull, repository, model, tap, run, command, read, source, pageOf } = await aWatchedStory(
    stage,
    "mode: shadow",
  );
  const pull = await greenPull();
  model.next(objection({ ...CODE, message: LONG }));
  await run();
  const page = await read(pageOf("pulls", pull));
  expect(page).toContain(
    `src/widget.ts:1 Major Open ${LONG.replace("<b>too</b>", "&lt;b&gt;too&lt;/b&gt;")}`,
  );
  expect(page).toContain(`Code ${CODE.quote} Suggestion ${CODE.suggestion}`);
  expect(page).toMatch(
    /would have posted Not sent .* Changes requested.* 1 line comment Not sent src\/widget.ts:1/,
  );
  expect(await source(pageOf("pulls", pull))).toMatch(/href="http[^"]+\/blob\/\w+\/src\/widget.ts#L1"/);

  const target = `${repository.slug}#${pull.number}`;
  expect((await command(["explain", target])).stdout).toMatch(
    /So it wraps\..*Comment at \w+ \(not sent\)\n {2}\| ### Changes requested.*Line comment on src\/widget.ts:1/s,
  );

  model.next(allFixed());
  await pull.push({ "src/widget.ts": `${CODE.suggestion}\n` });
  await run();
  await pull.merge();
  await run();
  expect(await read(pageOf("pulls", pull))).toMatch(
    /Merged .* Major Fixed It is .*So it wraps\..* 1 line comment/,
  );
  expect(JSON.parse((await command(["explain", target, "--json"])).stdout)).toMatchObject({
    findings: [],
    findingHistory: [{ ...CODE, fate: "fixed" }],
    comment: { outcome: "not-sent" },
    lineComments: [{ path: "src/widget.ts", line: 1 }],
  });
  expect(tap.writes()).toEqual([]);
});

test("a posted finding links to its thread, and names who dismissed it", async () => {
  const { greenPull, model, run, command, repository, read, pageOf } = await aWatchedStory(
    stage,
    "mode: assist",
  );
  const pull = await greenPull();
  model.next(objection(CODE));
  await run();
  const explained = await command(["explain", `${repository.slug}#${pull.number}`, "--json"]);
  const [{ id, url }] = JSON.parse(explained.stdout).findingHistory;
  expect(url).toContain(`/pull/${pull.number}#`);

  await pull.comment(`/reeve dismiss ${id}`);
  await run();
  expect(await read(pageOf("pulls", pull))).toMatch(
    /Major Dismissed .* Set aside by maintainer\..* comment Posted/,
  );
});
