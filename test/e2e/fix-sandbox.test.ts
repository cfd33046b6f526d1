import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { afterAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { sandboxFromEnv } from "../../src/adapters/sandbox/from-env.ts";
import { attemptFix } from "../../src/fixes/agent/attempt.ts";
import { aTask, aWorkspace, BUGGY, editsOf, THE_FIX, THE_TEST, unpacking } from "../support/fix-agent.ts";
import { aFolder, writeFiles } from "../support/git.ts";
import { done, startScriptedModel, toolCalls } from "../support/scripted-model.ts";

const model = await startScriptedModel();
beforeEach(() => model.reset());
afterAll(() => model.stop());

const NODE = dirname(dirname(process.execPath));
const PLANTED = "planted-for-the-test";

const bubblewrap = (command: string, env = {}) =>
  sandboxFromEnv({
    PATH: process.env.PATH,
    REEVE_SANDBOX: "bubblewrap",
    REEVE_SANDBOX_PATHS: NODE,
    REEVE_TEST_COMMAND: command,
    ...env,
  });
const run = (command: string, env = {}) => bubblewrap(command, env).test(unpacking({ files: BUGGY }), []);
const attempt = (tree = { files: BUGGY }, env = {}) =>
  attemptFix(aTask(), aWorkspace(model.env(), tree, { sandbox: bubblewrap("node --test test/*.js", env) }));

test("a fix is proved by tests that really run", async () => {
  model.fixes({ files: { ...THE_FIX, ...THE_TEST } });
  expect(await attempt()).toMatchObject({ result: "patch", proof: "fails-then-passes" });
});

test.each([
  ["a wrong fix", { "src/add.js": "module.exports = (a) => a;\n", ...THE_TEST }, "fail with the patch"],
  ["a test that shows nothing", { ...THE_FIX, "test/add.test.js": "// nothing\n" }, "pass without the fix"],
])("%s is found out", async (_name, files, why) => {
  model.fixes({ files });
  expect(await attempt()).toMatchObject({
    result: "gave-up",
    tried: Array(3).fill(expect.stringContaining(why)),
  });
});

test("an agent and its test code reach nothing outside the checkout", async () => {
  const home = aFolder();
  const secret = join(home, "secret.txt");
  writeFiles(home, { "secret.txt": PLANTED });
  vi.stubEnv("PLANTED", PLANTED);
  onTestFinished(() => vi.unstubAllEnvs());
  const connected = vi.fn((socket) => socket.destroy());
  const server = createServer(connected);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());

  const probe = `
    const fs = require("node:fs");
    const tell = (name, act) => { try { console.log(name, act()); } catch (error) { console.log(name, error.code); } };
    tell("variable", () => process.env.PLANTED);
    tell("first process", () => fs.readFileSync("/proc/1/environ", "utf8"));
    tell("file", () => fs.readFileSync(${JSON.stringify(secret)}, "utf8"));
    tell("link", () => fs.readFileSync("out/secret.txt", "utf8"));
    tell("write", () => fs.writeFileSync(${JSON.stringify(join(home, "written"))}, ""));
    require("node:net").connect(${server.address().port}, "127.0.0.1").on("error", ({ code }) => console.log("server", code));
  `;
  const refused = [
    join(home, "written"),
    "../written",
    "out/written",
    ".git/config",
    ".github/workflows/ci.yml",
  ];
  const files = { ...THE_FIX, ...THE_TEST, "test/probe.test.js": probe };
  model.fixer.next(
    toolCalls(
      ...refused.map((path) => ["write_file", { path, text: "x" }]),
      ...[secret, "out/secret.txt"].map((path) => ["read_file", { path }]),
      ...editsOf(files).map((edit) => ["write_file", edit]),
      ["run_tests"],
    ),
    done(),
  );
  const { edits } = await attempt({ files: BUGGY, symlinks: { out: home } }, { HOME: home, PLANTED });

  expect(edits).toEqual(editsOf(files));
  const { prompt } = model.fixer.requests.at(-1);
  for (const line of [
    "variable undefined",
    "file ENOENT",
    "link ENOENT",
    "write ENOENT",
    "server ECONNREFUSED",
  ]) {
    expect(prompt).toContain(line);
  }
  expect(prompt).not.toContain(PLANTED);
  expect(readdirSync(home)).toEqual(["secret.txt"]);
  expect(connected).not.toHaveBeenCalled();
});

test("the operator's paths can be read and not written, and their programs are found", async () => {
  const tools = aFolder();
  writeFiles(tools, { "bin/data": "shared" });
  const command = `echo $PATH; cat ${tools}/bin/data; touch here && ! touch ${tools}/new 2>/dev/null`;
  expect(await run(command, { REEVE_SANDBOX_PATHS: tools })).toEqual({
    result: "passed",
    output: `${tools}/bin:/usr/local/bin:/usr/bin:/bin\nshared`,
  });
});

test.each([{ HOME: "/usr/share" }, { REEVE_STORE: "/usr/share/reeve.db" }])(
  "%j is hidden though it lies in a system folder",
  async (env) => {
    expect(readdirSync("/usr/share")).not.toEqual([]);
    expect(await run("ls /usr/share", { ...env, REEVE_SANDBOX_PATHS: "" })).toEqual({
      result: "passed",
      output: "",
    });
  },
);

test("at the time limit every process is ended, and a locked copy is removed", async () => {
  const scratch = aFolder();
  vi.stubEnv("TMPDIR", scratch);
  onTestFinished(() => vi.unstubAllEnvs());
  const seconds = `600.${process.pid}`;
  const command = `chmod 0 src; setsid sleep ${seconds} & echo started; trap "" TERM; sleep ${seconds}`;
  expect(await run(command, { REEVE_TEST_TIMEOUT: "2" })).toMatchObject({
    result: "timed-out",
    output: "started",
  });
  expect(readdirSync(scratch)).toEqual([]);
  await vi.waitFor(
    () => expect(readdirSync("/proc").filter((id) => commandOf(id).includes(seconds))).toEqual([]),
    10_000,
  );
});

function commandOf(id: string): string {
  try {
    return readFileSync(`/proc/${id}/cmdline`, "utf8");
  } catch {
    return "";
  }
}

const HOLDS_100_MIB = `node -e 'globalThis.kept = Buffer.alloc(100 * 2 ** 20, 1); setTimeout(() => {}, 60000)'`;
const SMALL = { REEVE_TEST_MEMORY: "256", REEVE_TEST_DISK: "8" };

test.each([
  ["processes that are small alone", `for i in 1 2 3; do ${HOLDS_100_MIB} & done; wait`, "256 MiB of memory"],
  ["a file without end", "cat /dev/zero > big", "8 MiB of files"],
  [
    "files in several folders",
    "for f in . /tmp /dev/shm; do head -c 3500000 /dev/zero > $f/a; done; sleep 60",
    "8 MiB of files",
  ],
  ["empty files", "seq 9000 | xargs touch; sleep 60", "8 MiB of files"],
])("%s go over a limit", async (_name, command, limit) => {
  expect(await run(command, SMALL)).toMatchObject({
    result: "over-limit",
    output: expect.stringContaining(limit),
  });
});

test("a small limit on memory lets Node start, and nothing else can be written to", async () => {
  const command =
    "node -e 'new WebAssembly.Memory({ initial: 1 })' && ! touch /dev/a && ! touch /.reeve-source/a && ! touch /a";
  expect(await run(command, SMALL)).toMatchObject({ result: "passed" });
});
