import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { ROOT, reeve } from "../support/cli.ts";

test.each([
  ["st", ["status", "stats", "store"]],
  ["trust v", ["vouch"]],
  ["review --rul", ["--rules-only"]],
  ["pr-review --format a", ["agent"]],
  ["--config trust sta", ["status", "stats"]],
  ["fix 12 --con", ["--config"]],
  ["completion z", ["zsh"]],
  ["review --diff ", []],
  ["complete", []],
])("`reeve %s` completes to %j", async (line, expected) => {
  const { stdout } = await reeve(["complete-words", "--", ...line.split(" ")], { cwd: ROOT });
  expect(stdout.split("\n").filter(Boolean)).toEqual(expected);
});

test("the script completes in a real bash", () => {
  const script = `reeve() { "$NODE" dist/reeve.js "$@"; }
    eval "$(reeve completion bash)"
    COMP_WORDS=(reeve review --format ""); COMP_CWORD=3; _reeve; echo "\${COMPREPLY[*]}"`;
  const env = { NODE: process.execPath, PATH: process.env.PATH };
  expect(execFileSync("bash", ["-c", script], { cwd: ROOT, env }).toString()).toBe(
    "text markdown sarif json\n",
  );
});
