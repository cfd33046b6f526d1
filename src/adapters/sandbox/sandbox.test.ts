import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { editsOf, unpacking } from "../../../test/support/fix-agent.ts";
import { aFolder, writeFiles } from "../../../test/support/git.ts";
import { ServiceError, UsageError } from "../../domain/errors.ts";
import { proofSandboxFromEnv, sandboxFromEnv } from "./from-env.ts";

const { PATH } = process.env;
/** Stands for a container's client. It isolates nothing, and runs only these tests' own commands. */
const CLIENT = `sh -c 'cd "$0" && exec "$@"' {folder}`;

const sandboxFor = (command, env = {}) =>
  sandboxFromEnv({ PATH, REEVE_SANDBOX: CLIENT, REEVE_TEST_COMMAND: command, ...env });
const run = (command, env = {}) => sandboxFor(command, env).test(unpacking({ files: {} }), []);

test("with no settings there is no sandbox", () => {
  expect(sandboxFromEnv({ PATH, REEVE_SANDBOX: " " })).toBeUndefined();
});

test("proof takes a switch of its own, and a sandbox", () => {
  const env = { PATH, REEVE_SANDBOX: CLIENT, REEVE_TEST_COMMAND: "true" };
  const sandboxes = [undefined, "off", "on"].map((REEVE_PROOF) =>
    proofSandboxFromEnv({ ...env, REEVE_PROOF }),
  );
  expect(sandboxes.map(Boolean)).toEqual([false, false, true]);
  expect(() => proofSandboxFromEnv({ ...env, REEVE_PROOF: "maybe" })).toThrow("neither on nor off");
  expect(() => proofSandboxFromEnv({ REEVE_PROOF: "on" })).toThrow("REEVE_SANDBOX: is not set");
});

test.each([
  [[], "[]"],
  [["-rf", "a b; exit 1", "$(exit)"], "[./-rf][./a b; exit 1][./$(exit)]"],
])("the files %j reach the command as names", async (files, output) => {
  const sandbox = sandboxFor("printf '[%s]' {files}");
  expect(await sandbox.test(unpacking({ files: {} }), [], files)).toEqual({ result: "passed", output });
});

const BUBBLEWRAP = { REEVE_SANDBOX: "bubblewrap" };

test.each([
  [{ REEVE_SANDBOX: "" }, "REEVE_SANDBOX: is not set"],
  [{ REEVE_TEST_COMMAND: "" }, "REEVE_TEST_COMMAND: is not set"],
  [{ REEVE_SANDBOX: "docker" }, "neither bubblewrap nor"],
  [{ REEVE_SANDBOX: "{folder}/run" }, "neither bubblewrap nor"],
  [{ REEVE_SANDBOX: "sh '{folder}" }, "not closed"],
  [{ REEVE_SANDBOX: "no-such-client {folder}" }, "not on PATH"],
  [{ REEVE_TEST_TIMEOUT: "0" }, "not a number of seconds"],
  [{ REEVE_TEST_TIMEOUT: "5m" }, "not a number of seconds"],
  [{ REEVE_SANDBOX_PATHS: "/usr" }, "only for bubblewrap"],
  [{ REEVE_TEST_MEMORY: "512" }, "only for bubblewrap"],
  [{ ...BUBBLEWRAP, REEVE_TEST_DISK: "2G" }, "not a whole number of mebibytes"],
  [{ ...BUBBLEWRAP, PATH: "" }, "bwrap is not on PATH"],
  [{ ...BUBBLEWRAP, REEVE_SANDBOX_PATHS: "src" }, "not the full path"],
  [{ ...BUBBLEWRAP, REEVE_SANDBOX_PATHS: "/" }, "would show"],
  [{ ...BUBBLEWRAP, REEVE_SANDBOX_PATHS: "/dev" }, "would show"],
  [{ ...BUBBLEWRAP, REEVE_SANDBOX_PATHS: "/usr", HOME: "/usr/share" }, "would show"],
  [{ ...BUBBLEWRAP, REEVE_SANDBOX_PATHS: "/usr/", REEVE_STORE: "/usr/reeve.db" }, "would show"],
])("%j is refused", (env, why) => {
  expect(() => sandboxFor("true", env)).toThrow(UsageError);
  expect(() => sandboxFor("true", env)).toThrow(why);
});

test.each([
  ["echo fine", {}, { result: "passed", output: "fine" }],
  ["echo bad >&2; exit 1", {}, { result: "failed", output: "bad" }],
  ["no-such-runner", {}, { result: "broken" }],
  ["exit 137", {}, { result: "broken" }],
  ["true", { REEVE_SANDBOX: "false {folder}" }, { result: "broken" }],
  ["true", { REEVE_SANDBOX: "true {folder}" }, { result: "broken" }],
  ["echo slow; sleep 60", { REEVE_TEST_TIMEOUT: "0.2" }, { result: "timed-out" }],
])("%j with %j", async (command, env, expected) => {
  expect(await run(command, env)).toMatchObject(expected);
});

test("the edits lie on a copy that keeps its modes and is removed", async () => {
  const sandbox = sandboxFor("test -x run && ! test -x new/file && ! test -e old && cat run new/file && pwd");
  const unpack = async (folder) => {
    writeFiles(folder, { old: "", run: "" });
    chmodSync(join(folder, "run"), 0o755);
  };
  const { result, output } = await sandbox.test(
    unpack,
    editsOf({ old: null, run: "a\n", "new/file": "b\n" }),
  );
  const [one, two, folder] = output.split("\n");
  expect([result, one, two, existsSync(dirname(folder))]).toEqual(["passed", "a", "b", false]);
});

test.each(["file", "folder/file", "folder/new/file", "../file"])(
  "no edit is laid through %j",
  async (path) => {
    const outside = aFolder();
    writeFiles(outside, { file: "kept" });
    const unpack = unpacking({ files: {}, symlinks: { file: join(outside, "file"), folder: outside } });
    for (const text of ["changed", null]) {
      expect(await sandboxFor("true").test(unpack, [{ path, text }])).toMatchObject({ result: "broken" });
    }
    expect([readdirSync(outside), readFileSync(join(outside, "file"), "utf8")]).toEqual([["file"], "kept"]);
  },
);

test("a failed download may be tried again", async () => {
  const unpack = () => Promise.reject(new ServiceError({ message: "Down.", transient: true }));
  expect(await sandboxFor("true").test(unpack, [])).toEqual({
    result: "broken",
    output: "Down.",
    transient: true,
  });
});

test("a container's client gets no secret", async () => {
  const { output } = await run("env", {
    GITHUB_TOKEN: "planted",
    HTTPS_PROXY: "me:planted@proxy.test",
    DOCKER_CONTEXT: "tests",
  });
  expect(output).toContain("DOCKER_CONTEXT=tests");
  expect(output).not.toContain("planted");
});

test("Docker is kept from handing its own proxies to the tests, unless the operator's command does", async () => {
  const folder = aFolder();
  writeFiles(folder, { docker: '#!/bin/sh\necho "$@"' });
  chmodSync(join(folder, "docker"), 0o755);
  const { output } = await run("true", {
    REEVE_SANDBOX: `${folder}/docker run -e http_proxy=own -v {folder}:/c image`,
  });
  expect(output).toMatch(/^run .*--env=http_proxy= .*--env=HTTPS_PROXY= .*-e http_proxy=own -v/);
});

test("only the end of the output is kept", async () => {
  const { result, output } = await run("yes chatter | head -n 500000; echo last");
  expect([result, output.slice(-4)]).toEqual(["passed", "last"]);
  expect(output.length).toBeLessThan(64_001);
});

test("what the tests leave running is ended", async () => {
  const { output } = await run("sleep 60 & echo $!");
  await vi.waitFor(() => expect(() => process.kill(Number(output), 0)).toThrow("ESRCH"), 10_000);
});
