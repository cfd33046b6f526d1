import { posix } from "node:path";
import { globMatcher } from "../text/globs.ts";

const isAgentFile = globMatcher([
  "**/{agent,agents,claude,gemini,qwen}{,.local,.override}.md",
  "**/.{cursorrules,windsurfrules,clinerules,roorules,goosehints,mcp.json,aider.conf.yml}",
  // The bare name too: a symlink can stand in for the folder.
  "**/.{agents,claude,clinerules,codex,continue,cursor,gemini,junie,kiro,roo,windsurf}{,/**}",
  "**/copilot-instructions.md",
  "**/.github/{agents,chatmodes,instructions,prompts,skills}/**",
  "**/.vscode/mcp.json",
]);

// Letter case is ignored, as it is by the file systems of macOS and Windows.
const canonical = (path: string) => posix.normalize(path).toLowerCase();

/** What a file is to Reeve or to an agent, if it steers either. */
export function steeringRole(
  path: string,
  policyPaths: string[],
  { scopeFile, instructionFiles }: { scopeFile: string; instructionFiles: string[] },
): string | undefined {
  const name = canonical(path);
  if (policyPaths.includes(name)) return "Reeve's policy";
  if (canonical(scopeFile) === name) return "the project's scope";
  if (instructionFiles.some((file) => canonical(file) === name) || isAgentFile(name)) {
    return "an instruction or settings file for agents";
  }
  return undefined;
}
