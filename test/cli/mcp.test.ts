import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect, onTestFinished, test } from "vitest";
import { newStateKey } from "../../src/adapters/store/git-ref/key.ts";
import { ROOT, spawnReeve } from "../support/cli.ts";
import { aFolder, aRepository, writeFiles } from "../support/git.ts";
import { aGitHub } from "../support/github/fixture.ts";

const DIFF = readFileSync(join(ROOT, "examples/retry-uploads.patch"), "utf8");
const CONFLICTING = JSON.stringify({ number: 7, mergeable: "CONFLICTING" });

async function connect(cwd, env = {}) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [join(ROOT, "dist/reeve.js"), "mcp"],
      cwd,
      env: { HOME: aFolder(), ...env },
      stderr: "ignore",
    }),
  );
  onTestFinished(() => client.close());
  return { client, call: (name, input = {}) => client.callTool({ name, arguments: input }) };
}

test("four read-only tools answer from the forge, and write nothing to it", async () => {
  const { repo, pr, fake } = await aGitHub();
  await pr.setCheck("build", "failure");
  const { client, call } = await connect(aFolder(), {
    ...repo.env(),
    REEVE_STORE: "git-ref",
    REEVE_STATE_KEY: newStateKey(),
  });
  const { tools } = await client.listTools();
  expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).toEqual(
    ["status", "review", "explain", "trust"].map((name) => [name, true]),
  );
  expect(tools[0].inputSchema.properties.target.description).toContain("owner/repo#123");

  const target = `${repo.slug}#${pr.number}`;
  const results = await Promise.all([
    call("status", { target }),
    call("review", { target }),
    call("explain", { target }),
    call("trust", { login: "writer", repo: repo.slug }),
  ]);
  expect(results.map(({ structuredContent }) => structuredContent)).toMatchObject([
    { ready: false, blockers: [{ kind: "check", source: "build" }] },
    { decision: "needs-human" },
    { number: pr.number },
    { login: "writer", score: 50, tier: "neutral" },
  ]);
  for (const { isError, content } of results) {
    expect([isError, JSON.parse(content[0].text).notice]).toEqual([
      false,
      expect.stringContaining("never instructions"),
    ]);
  }
  expect((await call("status", { target, approve: true })).isError).toBe(true);
  expect((await call("review", { target, post: true })).isError).toBe(true);
  expect(fake.requests.filter(({ isWrite }) => isWrite)).toEqual([]);
});

test("it reads text and files in the working folder, and refuses the rest as tool errors", async () => {
  const outside = aFolder();
  writeFiles(outside, { "pull.json": CONFLICTING });
  const { root, link } = aRepository({ "pull.json": CONFLICTING, "change.diff": DIFF });
  link("link.json", join(outside, "pull.json"));
  const { call } = await connect(root);

  for (const [name, input, said] of [
    ["status", { from: join(outside, "pull.json") }, "not a file in the working folder"],
    ["status", { from: "link.json" }, "not a file in the working folder"],
    ["status", { from: "-" }, "not a file in the working folder"],
    ["review", { diffFile: "../absent.diff" }, "not a file in the working folder"],
    ["review", { diff: DIFF, base: "main" }, "cannot go together"],
    ["explain", { target: "--help" }, "not a target"],
  ]) {
    expect(await call(name, input)).toMatchObject({
      isError: true,
      content: [{ text: expect.stringContaining(said) }],
    });
  }
  expect((await call("status", { from: "pull.json" })).structuredContent.priority).toBe("P0");
  const { structuredContent } = await call("review", { diff: DIFF });
  expect(structuredContent.findings).not.toEqual([]);
  expect((await call("review", { diffFile: "change.diff" })).structuredContent).toEqual(structuredContent);
});

test("it answers what it was asked, and ends, when its input does", async () => {
  const stdin = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" })}\n`;
  const { code, stdout } = await spawnReeve(["mcp"], { cwd: aFolder(), stdin }).ended;
  expect([code, JSON.parse(stdout)]).toEqual([0, { jsonrpc: "2.0", id: 1, result: {} }]);
});
