import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { modelsFromEnv } from "../../src/adapters/model/from-env.ts";
import type { FixTask, Workspace } from "../../src/fixes/agent/task.ts";
import { DEFAULT_POLICY } from "../../src/policy/schema.ts";
import { createMask } from "../../src/text/secrets.ts";
import { NO_GUIDANCE } from "./changes.ts";
import { writeFiles } from "./git.ts";
import { sourcesOf } from "./model-review.ts";

type Tree = { files: Record<string, string>; symlinks?: Record<string, string>; submodules?: string[] };

const SUM = (sign: string) => `module.exports = (a, b) => a ${sign} b;\n`;
const CHECK = (sum: string) => `require("node:assert").equal(require("../src/add.js")${sum});\n`;

/** A project whose `add` subtracts, and whose one test does not notice. */
export const BUGGY = { "src/add.js": SUM("-"), "test/zero.test.js": CHECK("(1, 0), 1") };
export const THE_FIX = { "src/add.js": SUM("+") };
export const THE_TEST = { "test/add.test.js": CHECK("(1, 2), 3") };

export const editsOf = (files: Record<string, string | null>) =>
  Object.entries(files).map(([path, text]) => ({ path, text }));

export const aTask = ({ settings = {}, ...overrides }: object = {}): FixTask => ({
  issue: { number: 7, title: "add subtracts", body: "add(1, 2) gives -1.", comments: [] },
  hint: undefined,
  guidance: NO_GUIDANCE,
  settings: { ...DEFAULT_POLICY.fix, ...settings },
  ...overrides,
});

export const unpacking =
  ({ files, symlinks = {}, submodules = [] }: Tree) =>
  async (folder: string) => {
    writeFiles(folder, files);
    for (const path of submodules) mkdirSync(join(folder, path), { recursive: true });
    for (const [path, target] of Object.entries(symlinks)) symlinkSync(target, join(folder, path));
  };

/** `env` names the model. There is no sandbox, and no rule objects. */
export const aWorkspace = (env: object, tree: Tree, overrides: Partial<Workspace> = {}): Workspace => ({
  model: modelsFromEnv(env).main,
  sources: sourcesOf(tree.files),
  unpack: unpacking(tree),
  sandbox: undefined,
  mask: createMask([]),
  objections: async () => [],
  ...overrides,
});
