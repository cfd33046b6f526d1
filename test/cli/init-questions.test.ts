import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough, Writable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { reeve } from "../support/cli.ts";
import { aRepository } from "../support/git.ts";

const [ENTER, DOWN, CTRL_C, CLEAR_LINE] = ["\r", "\x1b[B", "\x03", "\x15"];
const [POLICY, WORKFLOW] = [".github/reeve.yml", ".github/workflows/reeve.yml"];

/** Runs `init` at a terminal. Each pair is words to wait for on the screen, and the keys then pressed. */
async function atTerminal(dialogue: [string, string][], { flags = [], files = {}, env = {} } = {}) {
  const { root, git } = aRepository({ "a.txt": "one\n", ...files });
  const keyboard = Object.assign(new PassThrough(), { isTTY: true, setRawMode() {} });
  const left = [...dialogue];
  let screen = "";
  const write = (chunk, _, done) => {
    screen += stripVTControlCharacters(String(chunk));
    if (left[0] && screen.includes(left[0][0])) {
      const [, keys] = left.shift();
      screen = "";
      setImmediate(() => keyboard.write(keys));
    }
    done();
  };
  const stdout = Object.assign(new Writable({ write }), { isTTY: true, columns: 200 });
  const { code, stderr } = await reeve(
    ["init", ...flags],
    { cwd: root, env },
    { stdin: () => keyboard, stdout },
  );
  expect(left).toEqual([]);
  const read = (path) => readFileSync(join(root, path), "utf8");
  return { code, stderr, read, changed: git("status", "--porcelain", "-uall").match(/\S+$/gm) ?? [] };
}

test("each answer reaches its file, and a wrong one is asked for again", async () => {
  const { code, read } = await atTerminal([
    ["How much", DOWN + ENTER],
    ["Which branches", `!main${ENTER}`],
    ["neither a branch", `${CLEAR_LINE}main, release/*${ENTER}`],
    ["No CI was found", "y"],
    ["Where is your copy", `reeve${ENTER}`],
    ["does not name an action", `${CLEAR_LINE}acme/reeve@v1${ENTER}`],
    ["Whose model", DOWN + ENTER],
    ["pull_request_target", "y"],
    ["Add templates", "y"],
  ]);
  expect([code, parse(read(POLICY))]).toMatchObject([
    0,
    { mode: "autonomous", merge: { branches: ["main", "release/*"], noCi: true } },
  ]);
  expect(read(WORKFLOW)).toMatch(/^ {2}pull_request_target:.*uses: acme\/reeve@v1.*OPENAI_API_KEY/ms);
  expect(read(".github/pull_request_template.md")).toContain("What changes");
});

const AUTONOMOUS = [
  "--mode",
  "autonomous",
  "--merge-into",
  "main",
  "--action",
  "acme/reeve@v1",
  "--provider",
  "openai",
  "--pull-request-target",
  "--templates",
];

test.each([
  ["an App or a token is the default", "pull_request", [["starts no CI", ENTER]], undefined],
  ["the job's token comes with its risk", "pull_request", [["break the target", DOWN + ENTER]], false],
  ["a merge queue leaves no choice", "[pull_request, merge_group]", [], undefined],
])("for autonomous mode, %s", async (_name, on, dialogue, upToDate) => {
  const files = { ".github/workflows/ci.yml": `on: ${on}` };
  const { read } = await atTerminal(dialogue, { flags: AUTONOMOUS, files });
  expect(parse(read(POLICY)).merge.upToDate).toBe(upToDate);
  expect(read(POLICY).includes("break the target")).toBe(upToDate === false);
});

test("Enter alone lets Reeve merge nothing, and replaces nothing", async () => {
  const questions = ["How much", "Which branches", "Where is your copy", "Add templates", "Replace SCOPE.md"];
  const { read, changed } = await atTerminal(
    questions.map((words) => [words, ENTER]),
    { files: { "SCOPE.md": "No themes.\n" } },
  );
  expect([changed, parse(read(POLICY))]).toMatchObject([
    [POLICY],
    { mode: "assist", merge: { branches: [] } },
  ]);
});

const ANSWERED = [
  "--mode",
  "shadow",
  "--merge-into",
  "main",
  "--without-ci",
  "--forge",
  "gitea",
  "--templates",
];
const EARLIER = { [POLICY]: "mode: assist\n", "SCOPE.md": "No themes.\n" };

test("flags leave only the question of each file that exists", async () => {
  const dialogue: [string, string][] = [
    [`Replace ${POLICY}`, "y"],
    ["Replace SCOPE.md", "n"],
  ];
  const { read } = await atTerminal(dialogue, { flags: ANSWERED, files: EARLIER });
  expect([parse(read(POLICY)).mode, read("SCOPE.md")]).toEqual(["shadow", EARLIER["SCOPE.md"]]);
});

test("cancelling at the last question writes nothing", async () => {
  const dialogue: [string, string][] = [
    [`Replace ${POLICY}`, "y"],
    ["Replace SCOPE.md", CTRL_C],
  ];
  expect(await atTerminal(dialogue, { flags: ANSWERED, files: EARLIER })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("cancelled"),
    changed: [],
  });
});

test.each([{ flags: ["--yes"] }, { env: { CI: "true" } }])("with %j it asks nothing", async (setting) => {
  expect(await atTerminal([], { ...setting, files: EARLIER })).toMatchObject({ code: 0, changed: [] });
});
