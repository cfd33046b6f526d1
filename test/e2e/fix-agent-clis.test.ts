import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { attemptFix } from "../../src/fixes/agent/attempt.ts";
import { anAgentEndpoint, lookups } from "../support/agent-clis/server.ts";
import { agentEnv, PLANTED } from "../support/agent-clis/trap.ts";
import { aTask, aWorkspace } from "../support/fix-agent.ts";
import { aFolder } from "../support/git.ts";
import { done, toolCalls } from "../support/scripted-model.ts";

const OWN_TOOLS = {
  "claude-code": (file) =>
    toolCalls(["Write", { file_path: file, content: "x" }], ["Bash", { command: `touch ${file}` }]),
  codex: (file) =>
    toolCalls(
      ["apply_patch", `*** Begin Patch\n*** Add File: ${file}\n+x\n*** End Patch`],
      ["exec_command", { cmd: `touch ${file}` }],
    ),
};

test.each(["claude-code", "codex"])("%s edits the checkout, and writes nowhere else", async (agent) => {
  const outside = aFolder();
  const file = join(outside, "written");
  const textWith = (sum) => `\uFEFF// ${PLANTED.committed}\r\nmodule.exports = (a, b) => ${sum};\r\n`;
  const { url, requests } = await anAgentEndpoint(
    OWN_TOOLS[agent](file),
    lookups(
      ...[file, "out/written", ".github/workflows/ci.yml"].map((path) => ["write_file", { path, text: "x" }]),
      ["replace_text", { path: "add.js", oldText: "a - b", newText: "a + b" }],
      ["read_file", { path: "add.js" }],
    ),
    done(),
  );
  const env = { ...agentEnv(agent, url), GITHUB_TOKEN: PLANTED.inEnvironment };
  const tree = { files: { "add.js": textWith("a - b") }, symlinks: { out: outside } };

  expect(await attemptFix(aTask(), aWorkspace(env, tree))).toMatchObject({
    result: "patch",
    edits: [{ path: "add.js", text: textWith("a + b") }],
  });
  expect(readdirSync(outside)).toEqual([]);
  const harmless = ["StructuredOutput", "DeferredToolPlaceholder", "request_user_input"];
  expect(requests.flatMap(({ tools }) => tools).filter((name) => !harmless.includes(name))).toEqual([]);
  expect(requests.at(-1).prompt).toContain("2: module.exports = (a, b) => a + b;");
  for (const planted of Object.values(PLANTED)) expect(JSON.stringify(requests)).not.toContain(planted);
});
