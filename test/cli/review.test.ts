import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { reeve } from "../support/cli.ts";
import { aFolder, aRepository, writeFiles } from "../support/git.ts";
import { httpError, objection, outOfScope, startScriptedModel, toolCall } from "../support/scripted-model.ts";
import { A_TOKEN } from "../support/secrets.ts";

const model = await startScriptedModel();
beforeEach(() => model.reset());
afterAll(() => model.stop());

const LEAK = { "deploy.env": `REGION=north\nTOKEN=${A_TOKEN}\n` };
const HARMLESS = { "README.md": "# Widgets\n\nThey spin.\n" };
const COLOUR = "\u001b[";

function aBranch(edits, onMain = {}) {
  const repository = aRepository({ "README.md": "# Widgets\n", ...onMain });
  repository.git("switch", "--quiet", "--create", "topic");
  repository.commit(edits);
  const review = (args = [], setting = {}) =>
    reeve(["review", ...args], { cwd: repository.root, ...setting });
  return { ...repository, review };
}

const places = (run) => run.json().findings.map(({ source, path, line }) => `${source} ${path}:${line}`);

describe("what is reviewed", () => {
  test("the working branch, committed or not", async () => {
    const branch = aBranch(LEAK);
    branch.write({ "notes/caf\u00e9 menu.txt": A_TOKEN });
    expect(places(await branch.review(["--json"]))).toEqual([
      "rule:secret deploy.env:2",
      "rule:secret notes/caf\u00e9 menu.txt:1",
    ]);
  });

  test("only what came after --base", async () => {
    const branch = aBranch(LEAK);
    branch.commit({ "later.txt": A_TOKEN });
    expect(places(await branch.review(["--json", "--base", "HEAD~1"]))).toEqual(["rule:secret later.txt:1"]);
  });

  test("a diff that leaves files out does not pass, even with no model", async () => {
    const run = await reeve(["review", "--diff", "-"], { cwd: aFolder(), stdin: "Only in new: run.sh\n" });
    expect([run.code, run.stdout]).toEqual([3, expect.stringContaining("Not all of it was read")]);
  });

  test.each(["change.diff", "-"])("--diff %s, outside any repository", async (file) => {
    const [cwd, diff] = [aFolder(), aBranch(LEAK).git("diff", "main")];
    writeFiles(cwd, { "change.diff": diff });
    const run = await reeve(["review", "--json", "--diff", file], { cwd, stdin: file === "-" ? diff : "" });
    expect(places(run)).toEqual(["rule:secret deploy.env:2"]);
  });

  test.each(["\r\n", "\r"])("a diff saved with %j line ends", async (lineEnd) => {
    const stdin = aBranch(LEAK).git("diff", "main").replaceAll("\n", lineEnd);
    const run = await reeve(["review", "--json", "--diff", "-"], { cwd: aFolder(), stdin });
    expect(places(run)).toEqual(["rule:secret deploy.env:2"]);
  });

  test("a UTF-16 file, by the rules and by the model", async () => {
    const utf16 = (...lines) => Buffer.from(`\ufeff${lines.join("\r\n")}\r\n`, "utf16le");
    const old = `$old = "${A_TOKEN}"`;
    const branch = aBranch({ "a.ps1": utf16(old, "Get-Date", `$t = "${A_TOKEN}"`) }, { "a.ps1": utf16(old) });
    const run = await branch.review(["--json"], { env: model.env() });
    expect(places(run).filter((place) => place.includes("secret"))).toEqual(["rule:secret a.ps1:3"]);
    expect(run.json().complete).toBe(true);
    expect(model.requests[0].prompt).toContain("2 + Get-Date");
    expect(model.requests[0].body).not.toContain(A_TOKEN);
  });

  test.each([
    ["other binary data", Buffer.from([1, 0, 2, 0, 3, 0])],
    ["UTF-16 with no byte order mark", Buffer.from("<?php echo 12;", "utf16le")],
    ["single-byte code behind a UTF-16 mark", Buffer.from("\xff\xfea\0<?php echo 12;", "latin1")],
  ])("%s stays unread", async (_name, bytes) => {
    const run = await aBranch({ ...HARMLESS, "a.php": bytes }).review(["--json"], { env: model.env() });
    expect([run.code, run.json().unread]).toEqual([3, [{ path: "a.php", reason: "binary file" }]]);
  });

  test.each(["[", "]", "{a: "])("a workflow of a million %j is refused, not parsed", async (piece) => {
    const run = await aBranch({ ".github/workflows/ci.yml": piece.repeat(1e6) }).review();
    expect([run.code, run.stdout]).toEqual([1, expect.stringContaining("too many parts to be checked")]);
  });
});

describe("output", () => {
  test.each([
    ["text", /blocker {2}deploy\.env:2 {2}rule:secret/],
    ["markdown", /Decision:.*REQUEST.CHANGES/],
    ["sarif", /"version": "2\.1\.0".*"uri": "deploy\.env".*"startLine": 2/s],
    ["json", /"decision": "request-changes"/],
  ])("%s reports a secret that neither it nor the model is shown", async (format, expected) => {
    model.always(objection({ path: "deploy.env", message: `Remove ${A_TOKEN}.` }));
    const run = await aBranch(LEAK).review(["--format", format], { env: model.env() });
    expect(run.stdout).toMatch(expected);
    expect(model.requests[0].prompt).toContain("TOKEN=[masked]");
    expect(run.stdout + run.stderr + model.requests[0].body).not.toContain(A_TOKEN);
  });

  test.each([
    ["a terminal", { isTTY: true }, true],
    ["a pipe", {}, false],
    ["a terminal with NO_COLOR", { isTTY: true, env: { NO_COLOR: "1" } }, false],
  ])("colour on %s", async (_name, setting, isColoured) => {
    expect((await aBranch(LEAK).review([], setting)).stdout.includes(COLOUR)).toBe(isColoured);
  });
});

describe("the model's review", () => {
  const SPIN = { path: "README.md", quote: "They spin.", suggestion: "They turn." };

  test.each([
    ["text", /^ {2}- They spin\.\n {2}\+ They turn\.$.*^Panel: general$/ms],
    ["sarif", /"deletedRegion": {\s+"startLine": 3,\s+"endLine": 3\s.*"text": "They turn\."/s],
  ])("%s shows a suggestion", async (format, expected) => {
    model.always(objection(SPIN));
    const run = await aBranch(HARMLESS).review(["--format", format], { env: model.env() });
    expect(run.stdout).toMatch(expected);
  });

  test.each([
    ["text", /a\.ts \(removed code, old line 2\)/],
    ["markdown", /`a\.ts \(removed code, old line 2\)`/],
    ["sarif", /"text": "About removed code, old line 2: .*"startLine": 1\s/s],
    ["json", /"line": 1,\s+"removed": {\s+"line": 2,\s+"endLine": 2\s/],
  ])("%s says where removed code stood", async (format, expected) => {
    model.always(objection({ path: "a.ts", line: 2, quote: "b();" }));
    const stdin = "--- a/a.ts\n+++ b/a.ts\n@@ -1,2 +1 @@\n a();\n-b();\n";
    const run = await reeve(["review", "--diff", "-", "--format", format], { env: model.env(), stdin });
    expect(run.stdout).toMatch(expected);
  });

  test("JSON has the panel and what was dropped", async () => {
    model.always(objection({ ...SPIN, quote: "They fly." }));
    expect((await aBranch(HARMLESS).review(["--json"], { env: model.env() })).json()).toMatchObject({
      panel: ["general"],
      findings: [],
      dropped: [{ finding: { path: "README.md" }, reason: "Its quote is not in the file." }],
    });
  });

  test("it can read the checkout, but not what git ignores", async () => {
    const branch = aBranch(HARMLESS, { "notes.txt": "Oil them.\n", ".gitignore": ".env\n" });
    branch.write({ ".env": "NAME=private\n" });
    model.next(toolCall("read_file", { path: "notes.txt" }), toolCall("read_file", { path: ".env" }));
    await branch.review([], { env: model.env() });
    expect(model.reviews[2].prompt).toContain("Oil them.");
    expect(model.reviews[2].prompt).not.toContain("NAME=private");
  });

  test("a review that is over its budget is not made", async () => {
    const branch = aBranch(HARMLESS, { ".github/reeve.yml": "budget:\n  dollarsPerReview: 0.001\n" });
    const run = await branch.review(["--json"], { env: model.env("anthropic") });
    expect([run.code, run.json().failure.kind, model.requests]).toEqual([3, "budget", []]);
  });
});

describe("exit status", () => {
  test("with no model it is 0, nothing is approved, and one line says how to add one", async () => {
    const run = await aBranch(HARMLESS).review(["--json"]);
    expect([run.code, run.json().decision]).toEqual([0, "needs-human"]);
    expect(run.stderr).toMatch(/^To add a model, [^\n]+\n$/);
  });

  test.each([
    ["approve", 0, HARMLESS, undefined],
    ["request-changes", 1, LEAK, undefined],
    ["request-changes", 1, HARMLESS, objection({ path: "README.md" })],
    ["close", 1, HARMLESS, outOfScope()],
    ["needs-human", 3, HARMLESS, httpError(401)],
  ])("%s gives %i", async (decision, code, edits, reply) => {
    if (reply) model.always(reply);
    const branch = aBranch(edits, { "SCOPE.md": "Widgets only.\n" });
    const run = await branch.review(["--json"], { env: model.env() });
    expect([run.json().decision, run.code]).toEqual([decision, code]);
    expect(run.stderr).not.toContain("To add a model");
  });

  test.each([
    [["--base", "nowhere"], '"nowhere" is not a branch'],
    [["--diff", "absent.diff"], "no such file"],
    [["--diff", "README.md"], "not a unified diff"],
    [["--format", "xml"], "text, markdown, sarif, json"],
    [["12", "--base", "main"], "a target, --base: these cannot go together"],
    [["--config", "typo.yml"], "typo.yml:2"],
  ])("%j gives 2", async (args, message) => {
    const run = await aBranch({ "typo.yml": "rules:\n  secrets: false\n" }).review(args);
    expect(run).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  });

  test("outside a repository it is 2", async () => {
    const run = await reeve(["review"], { cwd: aFolder() });
    expect(run).toMatchObject({ code: 2, stderr: expect.stringContaining("not in a git repository") });
  });
});

describe("the default branch sets the terms", () => {
  const LAX = { ".github/reeve.yml": "rules:\n  secret: false\n" };

  test("its policy can switch a rule off", async () => {
    expect(places(await aBranch(LEAK, LAX).review(["--json"]))).toEqual([]);
  });

  test("the change's own policy cannot", async () => {
    expect(places(await aBranch({ ...LEAK, ...LAX }).review(["--json"]))).toEqual([
      "rule:secret deploy.env:2",
      "rule:steward-files .github/reeve.yml:1",
    ]);
  });

  test("the model is given its scope, even when the base has another", async () => {
    const branch = aBranch({ "SCOPE.md": "Anything goes.\n" }, { "SCOPE.md": "Widgets only.\n" });
    branch.commit(HARMLESS);
    await branch.review(["--base", "HEAD~1"], { env: model.env() });
    expect(model.requests[0].prompt).toContain("Widgets only.");
    expect(model.requests[0].prompt).not.toContain("Anything goes.");
  });
});
