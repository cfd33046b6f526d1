import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { aFolder } from "../../../../test/support/git.ts";
import { modelFromEnv } from "../from-env.ts";
import { copyTree } from "./tree-copy.ts";

const REQUEST = { system: "", turns: [{ role: "user", text: "Well?" }], answer: { name: "a", schema: {} } };
const RESULT = {
  type: "result",
  subtype: "success",
  is_error: false,
  usage: { input_tokens: 1, output_tokens: 1 },
};
const printing = (result) => `console.log(${JSON.stringify(JSON.stringify({ ...RESULT, ...result }))});`;

/** Asks a stand-in for the program, which does what the real one cannot be made to. */
function ask(script, env = {}) {
  const bin = aFolder();
  for (const name of ["claude", "codex"]) {
    writeFileSync(join(bin, name), `#!${process.execPath}\n${script}`, { mode: 0o755 });
  }
  return modelFromEnv({ REEVE_MODEL: "claude-code", PATH: bin, ...env }).ask(REQUEST);
}

const OWN = {
  ANTHROPIC_API_KEY: "own",
  CLAUDE_CODE_OAUTH_TOKEN: "login",
  ANTHROPIC_BASE_URL: "http://own.test",
};

test.each([
  [{}, OWN],
  [{ REEVE_MODEL_API_KEY: "given" }, { ANTHROPIC_API_KEY: "given" }],
])("with %j, the program's only secrets are %j", async (env, expected) => {
  const others = {
    GITHUB_TOKEN: "x",
    OPENAI_API_KEY: "x",
    CODEX_API_KEY: "x",
    NODE_OPTIONS: "x",
    OTHER: "x",
  };
  const script = `console.log(JSON.stringify({ ...${JSON.stringify(RESULT)}, structured_output: process.env }))`;
  const seen = JSON.parse((await ask(script, { ...OWN, ...others, ...env })).text);
  const rest = Object.entries(seen).filter(([name, value]) => value !== "1" && !/^(PATH|__CF)/.test(name));
  expect(Object.fromEntries(rest)).toEqual(expected);
});

test.each([
  ["prints no JSON", 'console.log("Decision: APPROVE")', "rejected"],
  ["exits with 1", `${printing({ structured_output: {} })} process.exitCode = 1`, "unavailable"],
  ["sets its error flag", printing({ structured_output: {}, is_error: true }), "unavailable"],
  ["has no login", printing({ is_error: true, result: "Not logged in · Please run /login" }), "rejected"],
  ["is at its plan's limit", printing({ is_error: true, result: "You've hit your limit" }), "rate-limited"],
  ["prints without end", 'setInterval(() => process.stdout.write("x".repeat(1e6)), 1)', "malformed"],
])("a program that %s gives no answer", async (_name, script, kind) => {
  expect((await ask(script)).failure.kind).toBe(kind);
});

test("codex with no login is told how to get one", async () => {
  const { failure } = await ask("process.exit(1)", { REEVE_MODEL: "codex" });
  expect(failure).toMatchObject({ kind: "rejected", message: expect.stringContaining("codex login") });
});

test("a child that the program leaves behind does not hold up its answer", async () => {
  const child = `require("node:child_process").spawn(process.execPath, ["-e", "setTimeout(() => {}, 9e4)"], { stdio: "inherit" }).unref();`;
  expect(await ask(child + printing({ structured_output: {} }))).toMatchObject({ text: "{}" });
});

test("the copy holds masked text under harmless names, and says when it is partial", async () => {
  const paths = [
    "a.ts",
    "lib/Claude.md",
    ".claude/settings.json",
    "../out",
    "/root",
    ".GIT/config",
    "a\\..\\b",
    "a.ts/b",
  ];
  const files = new Map([
    ...paths.map((path) => [path, Buffer.from("a secret")]),
    ["logo.png", Buffer.from([1, 0, 0, 1])],
  ]);
  const sources = { contents: async () => ({ files, leftOut: new Map() }) };
  const folder = aFolder();
  const mask = async (text) => text.replace("secret", "[masked]");
  expect(await copyTree({ sources, mask }, join(folder, "tree"))).toContain("Some files are left out");
  expect(readdirSync(folder, { recursive: true }).toSorted()).toEqual(
    ["", "/.claude.inert", "/.claude.inert/settings.json", "/a.ts", "/lib", "/lib/Claude.md.inert"].map(
      (it) => `tree${it}`,
    ),
  );
  expect(readFileSync(join(folder, "tree/a.ts"), "utf8")).toBe("a [masked]");
});
