import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DAY } from "../../src/engine/backoff.ts";
import { writeFiles } from "../support/git.ts";
import { GUESTS, seedFifty } from "../support/replay.ts";
import { actionsOf, useReplays } from "../support/replay-story.ts";
import { approval, toolCalls } from "../support/scripted-model.ts";
import { A_FIX, POLICY } from "../support/story.ts";

const aReplay = useReplays();

const WEEK = 7 * DAY;

test("fifty pull requests give the known table, and another gate costs nothing", async () => {
  const { repository, model, tap, replay, cwd } = await aReplay({ [POLICY]: `mode: autonomous\n${GUESTS}` });
  const numbers = await seedFifty(repository);
  const first = await replay();
  expect(first.code, first.stderr).toBe(0);
  const { summary, items, spent } = first.json();

  expect(summary.table).toEqual({
    merge: { merged: 24, reverted: 3, rejected: 3, dropped: 1 },
    hold: { merged: 10, reverted: 0, rejected: 5, dropped: 1 },
    close: { merged: 1, reverted: 0, rejected: 2, dropped: 0 },
    unknown: { merged: 0, reverted: 0, rejected: 0, dropped: 0 },
  });
  expect(summary.agreement).toEqual({ agreed: 32, compared: 50, share: 0.64 });
  const wronglyMerged = ["retry delay", "cache key", "default width", "page size"];
  expect(summary.wrongMerges.toSorted()).toEqual(
    wronglyMerged.flatMap((what) => numbers[`Fix the ${what}`]).sort(),
  );
  expect(summary.wrongCloses).toEqual(numbers["Fix the themes"]);
  expect(summary.holds).toEqual([
    { name: "review", items: 9, alone: 2 },
    { name: "admission", items: 3, alone: 3 },
    { name: "checks", items: 3, alone: 3 },
    { name: "paths", items: 2, alone: 2 },
    { name: "changes-requested", items: 1, alone: 0 },
    { name: "draft", items: 1, alone: 0 },
  ]);
  expect(summary.unknown).toContainEqual({ name: "protection", items: 50 });
  expect(summary.unknown).toContainEqual({ name: "checks", items: 3 });
  expect(items.find(({ id }) => id === numbers["Fix long names"][0])).toMatchObject({
    decision: "request-changes",
    findings: [{ line: 1, severity: "major", source: "model:quality" }],
  });
  expect(spent.calls).toBe(model.requests.length);
  expect(summary.usage.costUsd).toBeCloseTo(spent.costUsd);
  expect(first.stderr).toMatch(/Expected cost: \$[\d.]+ to \$[\d.]+.* 46 reviews by .*\n\[1\/50\] #1 /);

  const asked = model.requests.length;
  writeFiles(cwd, { "other.yml": `${GUESTS}merge:\n  sensitivePaths: ["!**"]\n  noCi: true\n` });
  const second = await replay(["--config", "other.yml"]);
  expect(second.json().summary.table.merge.merged).toBe(26);
  expect(second.json().summary.unknown.map(({ name }) => name)).not.toContain("checks");
  expect(second.json().summary.usage).toEqual(summary.usage);
  expect(second.stderr).toContain("Expected cost: nothing.");
  expect(model.requests).toHaveLength(asked);
  expect(tap.writes()).toEqual([]);
});

test("the reviewer is shown nothing of how a pull request ended", async () => {
  const { repository, model, replay } = await aReplay();
  const issue = await repository.openIssue({ title: "Too narrow", body: "It is one wide." });
  const body = `Widens it. Fixes #${issue.number}, and fixes #3.`;
  const pull = await repository.openPull({ files: A_FIX, title: "Fix the width", body });
  await repository.openIssue({ title: "SPOILER: opened afterwards" });
  await pull.comment("SPOILER in a comment");
  await pull.review("request-changes", "maintainer", "SPOILER in a review");
  await pull.setCheck("SPOILER in a check", "failure");
  await pull.edit({ title: "SPOILER just before the end" });
  await pull.merge();
  await pull.edit({ title: "SPOILER in the title", body: "SPOILER in the description" });
  await issue.edit({ title: "SPOILER in the issue's title", body: "SPOILER in the issue" });
  for (const branch of ["main", "develop"])
    await repository.commit(branch, { "src/widget.ts": "// SPOILER\n" });
  model.next(
    toolCalls(["read_file", { path: "src/widget.ts" }], ["search_files", { text: "width" }]),
    approval(),
  );

  expect((await replay()).json().items).toMatchObject([{ decision: "approve" }]);
  const { prompt } = model.reviews.at(-1);
  for (const text of ["Fix the width", "Widens it.", "Too narrow", "It is one wide."])
    expect(prompt).toContain(text);
  expect(prompt.match(/width = 2/g).length).toBeGreaterThanOrEqual(3);
  expect(model.requests.map((request) => request.body).join()).not.toContain("SPOILER");
});

test("a description whose earlier version was deleted goes unread", async () => {
  const { aPull, model, replay } = await aReplay();
  const pull = await aPull("fine", { body: "Widens it." });
  await pull.close();
  await pull.edit({ body: "SPOILER" });
  pull.record.versions[0].diff = null;
  expect((await replay()).json().notes.join()).toContain("1 description may have been edited");
  expect(model.reviews[0].body).not.toContain("SPOILER");
});

test("trust comes from earlier outcomes alone, and the loop's state is untouched", async () => {
  const policy = "mode: shadow\nbudget:\n  callsPerDay: 1\n";
  const { aPull, replay, run, stored, repository } = await aReplay({ [POLICY]: policy });
  const pulls = [await aPull(), await aPull("UNWANTED"), await aPull("UNWANTED"), await aPull()];
  await run(3);
  await pulls[0].merge();
  for (const pull of pulls.slice(1, 3)) await pull.close();
  await pulls[3].close();
  await (await aPull()).merge();
  await run();
  const before = await stored();

  const { items } = (await replay()).json();
  expect(items[0]).toMatchObject({ tier: "neutral", action: "merge" });
  expect(items[1]).toMatchObject({ tier: "neutral", action: "close" });
  // It stood ready before the two were closed.
  expect(items[3]).toMatchObject({ tier: "neutral", action: "merge", outcome: "rejected" });
  expect(items[4].holds.map(({ condition }) => condition)).toContain("tier");
  const own = `/${repository.record.id}/replay/`;
  expect((await stored()).filter(({ key }) => !key.includes(own))).toEqual(before);
});

test("a revert takes an author's credit only from when it happened", async () => {
  const { aPull, replay, repository, clock } = await aReplay();
  const landed = [];
  clock.advance(-3 * WEEK);
  for (const week of [1, 2, 3]) {
    const work = Array.from({ length: 120 }, (_, line) => `step(${week}, ${line});\n`).join("");
    landed.push(await (await aPull("fine", { files: { [`src/week${week}.ts`]: work } })).merge());
    clock.advance(WEEK);
  }
  await (await aPull()).merge();
  await repository.commit("develop", {}, landed.map((id) => `This reverts commit ${id}.`).join("\n"));
  await (await aPull()).merge();
  const { items } = (await replay(["--rules-only"])).json();
  expect(items.map(({ outcome }) => outcome).slice(2)).toEqual(["reverted", "merged", "merged"]);
  expect(items.map(({ tier }) => tier).slice(3)).toEqual(["established", "neutral"]);
});

test("the day's cap only delays a merge, so it hides no wrong one", async () => {
  const { aPull, replay } = await aReplay({ [POLICY]: "mode: autonomous\nmerge:\n  maxPerDay: 1\n" });
  for (const _ of [1, 2]) await (await aPull()).close();
  expect((await replay()).json().summary.wrongMerges).toEqual(["1", "2"]);
});

test("with no model it runs the rules, says so, and counts no approval", async () => {
  const { aPull, replay, env } = await aReplay();
  await (await aPull()).merge();
  await (await aPull(`ghp_${"aB3dE6gH9".repeat(4)}`)).close();
  for (const name of Object.keys(env)) if (name.startsWith("REEVE_MODEL")) delete env[name];
  const result = await replay();
  expect(result.code).toBe(0);
  expect(result.stderr).toContain("No model was asked.");
  expect(result.json().items).toMatchObject([
    { decision: "needs-human", action: "unknown" },
    { decision: "request-changes", action: "hold", findings: [{ source: "rule:secret" }] },
  ]);
  expect(result.json().summary.agreement).toMatchObject({ agreed: 1, compared: 1 });
});

test("--last, --since and --until choose by when a pull request ended", async () => {
  const { aPull, replay, repository } = await aReplay();
  const [one, two, three] = [await aPull(), await aPull(), await aPull()];
  await aPull();
  for (const pull of [three, one, two]) await pull.merge();
  await three.comment("Much later.");
  await repository.commit("develop", {}, `Revert "Fix the width (#3)"`);
  const ids = async (...flags: string[]) =>
    (await replay(["--rules-only", ...flags])).json().items.map(({ id, outcome }) => `${id} ${outcome}`);
  expect(await ids("--last", "2")).toEqual(["1 merged", "2 merged"]);
  expect(await ids("--since", two.record.merge.at)).toEqual(["2 merged"]);
  expect(await ids("--until", one.record.merge.at)).toEqual(["3 reverted"]);
});

test("a change that the forge has lost is unknown, and the rest are still replayed", async () => {
  const { aPull, replay, tap } = await aReplay();
  const lost = await aPull();
  await lost.close();
  await (await aPull()).merge();
  tap.before = async ({ path }) =>
    path.includes(lost.record.head.sha) ? { status: 404, message: "Not Found" } : undefined;
  const result = await replay();
  expect([result.code, actionsOf(result.json())]).toEqual([3, ["unknown", "merge"]]);
});

test("--shadow reports what was recorded, and asks no model", async () => {
  const { aPull, replay, run, model, tap, stored } = await aReplay({ [POLICY]: "mode: shadow\n" });
  await (await aPull()).merge();
  const pulls = [];
  for (const code of ["fine", "fine", "DEFECT", "UNWANTED", "fine", "fine", "DEFECT"])
    pulls.push(await aPull(code));
  const [kept, turnedDown, faulty, unwanted, red, pushed, mended] = pulls;
  const unadmitted = await aPull("fine", { by: "stranger" });
  await red.setCheck("ci", "failure");
  await run();
  for (const pull of [pushed, mended]) await pull.push({ [`late${pull.number}.txt`]: "late\n" });
  for (const pull of [kept, unwanted, red, pushed, mended]) await pull.merge();
  for (const pull of [turnedDown, faulty, unadmitted]) await pull.close();
  await run();
  const [asked, before] = [model.requests.length, await stored()];

  const { items, notes, summary } = (await replay(["--shadow"])).json();
  expect(items).toMatchObject([
    { action: "merge", outcome: "merged" },
    { action: "close", outcome: "merged" },
    { action: "hold", holds: [{ condition: "checks" }] },
    { action: "merge", reason: expect.stringContaining("before the last push") },
    { action: "unknown" },
    { action: "merge", outcome: "rejected" },
    { action: "hold", decision: "request-changes", findings: [{ severity: "major" }] },
    { action: "hold", holds: [{ condition: "admission" }] },
  ]);
  expect(notes).toEqual(["Left out: 1 pull request with no decision in this store."]);
  expect(summary.usage.calls).toBe(asked);
  expect(model.requests).toHaveLength(asked);
  expect(await stored()).toEqual(before);
  expect(tap.writes()).toEqual([]);
});

test("--shadow counts as unknown what Reeve never got to judge", async () => {
  const { aPull, replay, run, env } = await aReplay({ [POLICY]: "mode: shadow\n" });
  const late = await aPull();
  await late.setCheck("ci", "pending");
  await run();
  await late.setCheck("ci", "success");
  await late.close();
  for (const name of Object.keys(env)) if (name.startsWith("REEVE_MODEL")) delete env[name];
  const unread = await aPull();
  await run();
  await unread.close();
  expect(actionsOf((await replay(["--shadow"])).json())).toEqual(["unknown", "unknown"]);
});

test("the page stands alone, and strangers' text stays text there and on a terminal", async () => {
  const { aPull, command, repository, cwd } = await aReplay();
  const markup = ["<", 'img src="x"></title></svg><', "script>"].join("");
  await (
    await aPull("UNWANTED", {
      title: `Fix ${markup} ${String.fromCodePoint(0x1b)}[2J${String.fromCodePoint(0x202e)}`,
    })
  ).merge();
  const { stdout } = await command(["replay", repository.slug, "--html", "report.html"]);
  expect(stdout).toContain(`Would have closed, but people merged it: 1\n  #1  Fix ${markup}   (Out of`);
  const page = readFileSync(join(cwd, "report.html"), "utf8");
  expect(page).toContain("Fix &lt;img src=&quot;x&quot;&gt;&lt;/title&gt;");
  expect(page).toContain("<svg");
  expect(page).not.toMatch(/<(script|img|link)|url\(|@import|\p{Bidi_Control}/u);
});

test("Reeve's own merge is not people's agreement, and what it would have held is listed", async () => {
  const { aPull, run, replay, command, repository, cwd } = await aReplay({ [POLICY]: "mode: autonomous\n" });
  await aPull();
  const unadmitted = await aPull("fine", { by: "stranger", title: "Fix `width`" });
  await run();
  await unadmitted.merge();
  expect((await replay()).json().summary).toMatchObject({
    agreement: { agreed: 0, compared: 1 },
    endedByReeve: ["1"],
    heldButKept: ["2"],
  });
  const { stdout } = await command(["replay", repository.slug, "--html", "report.html"]);
  expect(stdout).toContain("0% (0 of 1 compared; left out: 1 that Reeve itself merged or closed)");
  const page = readFileSync(join(cwd, "report.html"), "utf8");
  expect(page).toMatch(/people merged and kept it<\/h2>.*?#2.*?<code>width<\/code>.*merged by Reeve/s);
  expect(page).not.toContain("`");
});
