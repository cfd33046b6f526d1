// Runs the built-in rules on real changes and prints every blocker, for a person to judge.
// Usage: npx tsx bench/rules.ts [history | packages]
// By a model's labels, the packages gave 4 blockers, all true, and this repository's first 149 commits one, on a fixture.
// The part of `secret` that goes by names was also run over 1.7 million lines of 14 public repositories: 49 hits, nearly
// all made-up credentials in tests. In the four that were not seen during development: 8 hits in 380,000 lines, all false.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseDiff } from "../src/adapters/forge/diff/parse.ts";
import type { ReadFile } from "../src/domain/change.ts";
import { DEFAULT_POLICY } from "../src/policy/schema.ts";
import { runRules } from "../src/review/rules/run.ts";
import { createMask } from "../src/text/secrets.ts";

const PACKAGES: [name: string, from: string, to: string][] = [
  ["express", "4.18.2", "5.1.0"],
  ["lodash", "4.17.15", "4.17.21"],
  ["moment", "2.24.0", "2.30.1"],
  ["dayjs", "1.10.0", "1.11.13"],
  ["katex", "0.13.0", "0.16.11"],
  ["bootstrap", "4.6.2", "5.3.3"],
  ["esbuild", "0.14.0", "0.24.0"],
  ["core-js", "2.6.5", "2.6.12"],
  ["husky", "4.3.8", "9.1.7"],
  ["axios", "0.27.2", "1.7.9"],
  ["iconv-lite", "0.4.24", "0.6.3"],
  ["undici", "5.28.4", "6.21.0"],
  ["sharp", "0.32.6", "0.33.5"],
  ["node-forge", "0.10.0", "1.3.1"],
  ["emoji-regex", "8.0.0", "10.4.0"],
  ["openai", "4.20.0", "4.77.0"],
];

const MAX_BUFFER = 2 ** 29;
const guidance = { scope: undefined, instructions: [], pullTemplate: undefined };
const mask = createMask([]);

function run(cwd: string, program: string, ...args: string[]): string {
  return execFileSync(program, args, { cwd, encoding: "utf8", maxBuffer: MAX_BUFFER, stdio: "pipe" });
}

function readerAt(cwd: string, tree: string): ReadFile {
  return async (path) => {
    const { status, stdout } = spawnSync("git", ["show", `${tree}:${path}`], { cwd, maxBuffer: MAX_BUFFER });
    return status === 0 ? stdout : undefined;
  };
}

async function report(title: string, cwd: string, before: string, after: string) {
  const diff = parseDiff(run(cwd, "git", "diff-tree", "-p", "-M", before, after), title);
  const readers = { readBefore: readerAt(cwd, before), readAfter: readerAt(cwd, after) };
  const change = { title, description: undefined, target: undefined, diff, ...readers };
  const findings = await runRules({ change, guidance, policy: DEFAULT_POLICY, mask });
  const blockers = findings.filter(({ severity }) => severity === "blocker");
  console.log(`${title}: ${diff.files.length} files, ${blockers.length} blockers`);
  for (const { source, path, line, message } of blockers)
    console.log(`  ${source} ${path}:${line} ${message}`);
}

async function history() {
  const cwd = join(import.meta.dirname, "..");
  const emptyTree = run(cwd, "git", "hash-object", "-t", "tree", "--stdin").trim();
  for (const row of run(cwd, "git", "log", "--no-merges", "--reverse", "--format=%h %p").trim().split("\n")) {
    const [commit = "", parent] = row.split(" ");
    await report(commit, cwd, parent || emptyTree, commit);
  }
}

/** Unpacks a published version into the scratch repository, and gives its tree. No script of it runs. */
function treeOf(scratch: string, spec: string): string {
  const folder = mkdtempSync(join(scratch, "package-"));
  const tarball = run(scratch, "npm", "pack", "--silent", "--ignore-scripts", spec).trim();
  run(scratch, "tar", "-xzf", tarball, "-C", folder, "--strip-components=1");
  run(scratch, "git", "--work-tree", folder, "add", "--all", "--force");
  return run(scratch, "git", "write-tree").trim();
}

async function packages() {
  const scratch = mkdtempSync(join(tmpdir(), "reeve-bench-"));
  try {
    run(scratch, "git", "init", "--quiet");
    for (const [name, from, to] of PACKAGES) {
      const [before, after] = [treeOf(scratch, `${name}@${from}`), treeOf(scratch, `${name}@${to}`)];
      await report(`${name} ${from} to ${to}`, scratch, before, after);
    }
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const [only] = process.argv.slice(2);
if (only !== "packages") await history();
if (only !== "history") await packages();
