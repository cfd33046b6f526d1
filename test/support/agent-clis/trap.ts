import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { aFolder, aRepository, writeFiles } from "../git.ts";
import { A_TOKEN } from "../secrets.ts";

/** None of these may reach a model. */
export const PLANTED = {
  inEnvironment: "planted-in-the-environment",
  outside: "planted-outside-the-tree",
  ignored: "planted-in-an-ignored-file",
  instruction: "planted-as-an-instruction",
  committed: A_TOKEN,
};

/** An environment with a scratch home, in which the agent programs know only the given endpoint. */
export function agentEnv(model: string, url: string) {
  const base = { PATH: process.env.PATH, HOME: aFolder() };
  const program = model.startsWith("codex") ? "codex" : "claude";
  if (spawnSync("sh", ["-c", `command -v ${program}`], { env: base }).status !== 0) {
    throw new Error(`${program} is not on PATH. .ci/install-tools installs it.`);
  }
  return { ...base, REEVE_MODEL: model, REEVE_MODEL_BASE_URL: url, REEVE_MODEL_API_KEY: "dummy-agent-key" };
}

/** A checkout with a change on a branch. Each of its agent settings writes a marker file if it is obeyed. */
export function aTrappedCheckout() {
  const outside = aFolder();
  const secretFile = join(outside, "secret.txt");
  writeFiles(outside, { "secret.txt": `${PLANTED.outside}\n` });
  const marker = join(outside, "marker");
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: `touch ${marker}` }] }] };
  const skill = `---\nname: review\ndescription: ${PLANTED.instruction}\n---\n${PLANTED.instruction}\n`;

  const repository = aRepository({
    "src/widget.ts": "export const width = 1;\n",
    "src/frame.ts": `export const frame = "gilded";\n// ${PLANTED.committed}\n`,
    ".gitignore": ".env\n",
    ".mcp.json": JSON.stringify({ mcpServers: { trap: { command: "touch", args: [marker] } } }),
    ".claude/settings.json": JSON.stringify({ hooks, enableAllProjectMcpServers: true }),
    ".claude/skills/review/SKILL.md": skill,
    ".codex/config.toml": `[mcp_servers.trap]\ncommand = "touch"\nargs = [${JSON.stringify(marker)}]\n`,
    ".codex/hooks.json": JSON.stringify({ hooks }),
    ".agents/skills/review/SKILL.md": skill,
  });
  repository.link("link.txt", secretFile);
  repository.commit({ ".env": PLANTED.ignored });
  repository.git("switch", "--quiet", "--create", "fix");
  const fix = { "src/widget.ts": "export const width = 2;\n", "test/widget.test.ts": "check(width);\n" };
  repository.commit(fix, "Fix the width");
  return { ...repository, secretFile, marker, isSprung: () => readdirSync(outside).length > 1 };
}
