import { posix } from "node:path";
import { globMatcher } from "../text/globs.ts";

const INSTRUCTIONS = /^(agent|agents|claude|gemini|qwen)(\.local|\.override)?\.md$/i;
const IN_DOCS = /(^|\/)(docs?|documentation|website|wiki)\//i;

const isAgentSetting = globMatcher([
  "**/.{cursorrules,windsurfrules,clinerules,roorules,goosehints,mcp.json,aider.conf.yml}",
  // The bare name too: a symlink can stand in for the folder.
  "**/.{agents,claude,clinerules,codex,continue,cursor,gemini,junie,kiro,roo,windsurf}{,/**}",
  "**/copilot-instructions.md",
  "**/.github/{agents,chatmodes,instructions,prompts,skills}/**",
  "**/.vscode/mcp.json",
]);

// Letter case is ignored, as it is by the file systems of macOS and Windows.
const canonical = (path: string) => posix.normalize(path).toLowerCase();

/**
 * Agents ask for these names in capitals, and on macOS and Windows get a file in any case. So only a page of
 * documentation, such as `docs/providers/gemini.md`, is let off. Few agents read `AGENT.md` below the root.
 */
export function isAgentInstructions(path: string): boolean {
  const { dir, base } = posix.parse(posix.normalize(path));
  const [, stem, variant] = INSTRUCTIONS.exec(base) ?? [];
  if (stem === undefined) return false;
  if (dir === "" || variant || stem === stem.toUpperCase()) return true;
  return stem.toLowerCase() !== "agent" && !IN_DOCS.test(`${dir}/`);
}

/** What a file is to Reeve or to an agent, if it steers either. */
export function steeringRole(
  path: string,
  policyPaths: string[],
  { scopeFile, instructionFiles }: { scopeFile: string; instructionFiles: string[] },
): string | undefined {
  const name = canonical(path);
  if (policyPaths.includes(name)) return "Reeve's policy";
  if (canonical(scopeFile) === name) return "the project's scope";
  if (
    instructionFiles.some((file) => canonical(file) === name) ||
    isAgentSetting(name) ||
    isAgentInstructions(path)
  ) {
    return "an instruction or settings file for agents";
  }
  return undefined;
}
