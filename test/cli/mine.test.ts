import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse, stringify } from "yaml";
import { reeve } from "../support/cli.ts";
import { aFolder, aRepository, writeFiles } from "../support/git.ts";
import { answer, approval, objection, startScriptedModel, toolCall } from "../support/scripted-model.ts";

const lines = (...all) => `${all.join("\n")}\n`;
const AT_ONCE = ["--clean-days", "0"];

async function mined(repository, ...flags) {
  const cwd = aFolder();
  const result = await reeve(["mine", "c.yml", "--repository", repository, ...AT_ONCE, "--json", ...flags], {
    cwd,
  });
  const text = result.code === 0 ? readFileSync(join(cwd, "c.yml"), "utf8") : "";
  return { ...result, cwd, text, cases: parse(text)?.cases };
}

test("a history gives its blamed and its clean changes, and only those", async () => {
  const { root, git, commit } = aRepository({ "a.ts": lines("a", "b", "c"), "other.ts": "x\n" });
  const placed = commit({ "a.ts": lines("a", "b", "wrong()", "c") }, "Add a call (#1)");
  git("mv", "a.ts", "é.ts");
  commit({ "é.ts": lines("top", "a", "b", "wrong()", "c") }, "Move it");
  const placedFix = commit({ "é.ts": lines("top", "a", "b", "right()", "c") }, "Mend\n\nRegression from #1");
  const afar = commit({ "afar.ts": "f\n" }, "Add f");
  const afarFix = commit({ "other.ts": "y\n" }, `Call f\n\nFixes: ${afar.slice(0, 12)}`);
  git("switch", "--quiet", "--create", "topic");
  commit({ "m.ts": lines("one") }, "Start m");
  commit({ "m.ts": lines("one", "two") }, "Finish m");
  git("switch", "--quiet", "main");
  git("merge", "--no-ff", "topic", "--message", "Merge pull request #2 from ann/topic");
  const merge = git("rev-parse", "HEAD").trim();
  const mergeFix = commit({ "m.ts": lines("one", "2") }, "Fix m\n\nFollow-up to #2");
  const huge = commit({ "huge.ts": "h\n".repeat(30) }, "Add much (#3)");
  const docs = commit({ "README.md": "Teh\n" }, "Add docs (#4)");
  const hinted = commit({ "hinted.ts": "h\n" }, "Add h (#5)");
  const mentioned = commit({ "mentioned.ts": "m\n" }, "Add m (#6)");
  const mended = commit({ "mended.ts": "m\n" }, "Add more");
  commit(
    { "mended.ts": "n\n" },
    "Fix a crash\n\nBroken by #3.\n\nBroken by #4.\n\nSince #5, it shows. See #6.",
  );
  const clean = commit({ "clean.ts": "c\n" }, "Add c");

  const { cases, text, json, cwd } = await mined(root, "--max-lines", "20");
  expect(cases.filter(({ bugs }) => bugs.length > 0).map(({ commit: id, bugs }) => [id, bugs])).toEqual([
    [afar, [{ fixedBy: afarFix, note: "Call f" }]],
    [placed, [{ fixedBy: placedFix, note: "Mend", path: "a.ts", lines: 3 }]],
    [merge, [{ fixedBy: mergeFix, note: "Fix m", path: "m.ts", lines: 2 }]],
  ]);
  const used = cases.map(({ commit: id }) => id);
  expect([huge, docs, hinted, mentioned, mended, clean].filter((id) => used.includes(id))).toEqual([clean]);
  expect(json()).toMatchObject({ doubtful: 1, leftOut: { tooLarge: 1, noProgram: 1, notBorneOut: 1 } });
  expect(text).toMatch(/^# These labels are mined.*# The fix says: Regression from #1\n/s);

  const again = await reeve(["mine", "c.yml", "--repository", root], { cwd });
  expect(again).toMatchObject({ code: 2, stderr: expect.stringContaining("--force") });
  expect((await mined(root, "--clean-days", "1")).json().clean).toBe(0);
});

test("a shallow clone's oldest commit is no case, and the clone is said to be shallow", async () => {
  const { root, git, commit } = aRepository({ "a.ts": "a\n" });
  const culprit = commit({ "a.ts": "b\n" });
  commit({ "a.ts": "c\n" }, `Mend\n\nFixes: ${culprit}`);
  const clone = aFolder();
  git("clone", "--quiet", "--bare", "--depth=2", `file://${root}`, clone);
  const { code, json, cwd } = await mined(clone, "--clean", "0");
  expect([code, existsSync(join(cwd, "c.yml"))]).toEqual([3, false]);
  expect(json()).toMatchObject({ file: null, shallow: true, leftOut: { unreadable: 1 } });
});

test("a commit is reviewed as it stood, the judge alone sees its fix, and the checkout is left alone", async () => {
  const model = await startScriptedModel();
  onTestFinished(() => model.stop());
  const { root, git, commit, write } = aRepository({
    ".gitattributes": "*.ts filter=spy diff=spy\n",
    "AGENTS.md": "Guidance of the parent.\n",
    "src/widget.ts": "width(1);\n",
    "src/user.ts": "needle(then);\n",
  });
  const culprit = commit(
    { "src/widget.ts": "width(2);\n", "AGENTS.md": "Own guidance.\n" },
    "Widen\n\nFor wide screens.",
  );
  commit(
    { "src/widget.ts": "width(mended);\n", "src/user.ts": "needle(later);\n" },
    `Stop the overflow\n\nFixes: ${culprit}`,
  );
  write({ "src/user.ts": "needle(uncommitted);\n" });
  const trace = join(aFolder(), "ran");
  for (const key of ["filter.spy.smudge", "filter.spy.clean", "diff.spy.textconv", "tar.tar.gz.command"])
    git("config", key, `touch ${trace}; cat`);
  git("config", "blame.ignoreRevsFile", "absent");
  const index = readFileSync(join(root, ".git/index"));

  const { cwd } = await mined(root, "--clean", "0");
  const isJudging = ({ schema }) => "pairs" in schema.properties;
  model.always((request) => {
    if (isJudging(request)) return answer({ pairs: [] });
    return model.requests.length === 1 ? toolCall("search_files", { text: "needle" }) : objection();
  });
  const result = await reeve(["eval", "c.yml", "--json"], { cwd, env: model.env() });
  // The finding is on the very line, and that is not enough.
  expect(result.json().totals, result.stderr).toMatchObject({
    truePositives: 0,
    faultyBlocked: 1,
    judgeUsage: { calls: 1 },
  });
  const reviewed = model.requests
    .filter((one) => !isJudging(one))
    .map(({ body }) => body)
    .join();
  for (const text of ["For wide screens.", "needle(then)"]) expect(reviewed).toContain(text);
  // Both are in the diff, and only the parent's is also given as guidance.
  expect(model.requests[0].body.match(/Guidance of the parent|Own guidance/g).sort()).toEqual([
    "Guidance of the parent",
    "Guidance of the parent",
    "Own guidance",
  ]);
  expect(reviewed).not.toMatch(/needle\((later|uncommitted)|width\(mended|Stop the overflow/);
  expect(model.requests.find(isJudging).prompt).toMatch(/Stop the overflow.*\+width\(mended\)/s);
  expect([existsSync(trace), readFileSync(join(root, ".git/index"))]).toEqual([false, index]);
});

test("a range is one change, and a commit that is missing is told before any call", async () => {
  const model = await startScriptedModel();
  onTestFinished(() => model.stop());
  const { root, commit } = aRepository({ "a.ts": "a\n" });
  commit({ "one.ts": "first();\n" }, "Add one");
  commit({ "two.ts": "second();\n" }, "Add two");
  const run = (...commits) => {
    const cases = commits.map((written, index) => ({ name: `c${index}`, commit: written, bugs: [] }));
    writeFiles(root, { "c.yml": stringify({ cases }) });
    return reeve(["eval", "c.yml"], { cwd: root, env: model.env() });
  };
  model.always(() => approval());
  for (const [written, problem] of [
    ["absent", 'c.yml:5: "absent" is no commit or range'],
    ["main~2", "holds no commit before main~2"],
    ["main..main~2", "the commit changes nothing"],
  ])
    expect(await run("main", written)).toMatchObject({ code: 2, stderr: expect.stringContaining(problem) });
  expect(model.requests).toEqual([]);
  expect((await run("main~2..main")).code).toBe(0);
  expect(model.requests[0].prompt).toMatch(/Add one.*Add two.*first\(\).*second\(\)/s);
});
