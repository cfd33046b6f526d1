import { expect, test } from "vitest";
import { steeringRole } from "./steering-files.ts";

const steers = (path: string) =>
  steeringRole(path, [], { scopeFile: "SCOPE.md", instructionFiles: ["docs/gemini.md"] }) !== undefined;

test.each([
  "AGENTS.md",
  "agents.md",
  "./Agent.md",
  "docs/../agent.md",
  "docs/AGENTS.md",
  "docs/api/AGENT.md",
  "docs/CLAUDE.MD",
  "docs/claude.local.md",
  "src/Claude.md",
  "packages/web/agents.md",
  "docs/.claude/agent.md",
  "docs/Gemini.md",
])("%s steers agents", (path) => expect(steers(path)).toBe(true));

test.each([
  "docs/api/Agent.md",
  "api/agent.md",
  "docs/agents.md",
  "packages/sdk/doc/providers/Claude.md",
  "website/models/qwen.md",
  "user-agent.md",
])("%s is an ordinary page", (path) => expect(steers(path)).toBe(false));
