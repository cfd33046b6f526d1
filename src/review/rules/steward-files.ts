import { posix } from "node:path";
import { pathsOf } from "../../domain/diff.ts";
import { POLICY_PATHS, type Policy } from "../../policy/schema.ts";
import { globMatcher } from "../../text/globs.ts";
import type { Rule } from "./rule.ts";

const isAgentFile = globMatcher([
  "**/{agent,agents,claude,gemini,qwen}{,.local,.override}.md",
  "**/.{cursorrules,windsurfrules,clinerules,roorules,goosehints,mcp.json,aider.conf.yml}",
  // The bare name too: a symlink can stand in for the folder.
  "**/.{agents,claude,clinerules,codex,continue,cursor,gemini,junie,kiro,roo,windsurf}{,/**}",
  "**/copilot-instructions.md",
  "**/.github/{agents,chatmodes,instructions,prompts,skills}/**",
  "**/.vscode/mcp.json",
]);

export const stewardFiles: Rule = {
  weight: "needs-person",
  check: ({ files, policy }) =>
    files.flatMap((file) => {
      const role = pathsOf(file)
        .map((path) => roleOf(path, policy))
        .find(Boolean);
      if (!role) return [];
      const line = file.hunks[0]?.lines.find((shown) => shown.kind === "added")?.newLine ?? 1;
      const message = `This changes ${role}, which steers later reviews. A maintainer has to read and approve it.`;
      return [{ path: file.path, line, message, isWiderThanLine: true }];
    }),
};

// Letter case is ignored, as it is by the file systems of macOS and Windows.
const canonical = (path: string) => posix.normalize(path).toLowerCase();

function roleOf(path: string, { review }: Policy): string | undefined {
  const name = canonical(path);
  if (POLICY_PATHS.includes(name)) return "Reeve's policy";
  if (canonical(review.scopeFile) === name) return "the project's scope";
  if (review.instructionFiles.some((file) => canonical(file) === name) || isAgentFile(name)) {
    return "an instruction or settings file for agents";
  }
  return undefined;
}
