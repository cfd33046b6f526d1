import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Rolldown } from "tsdown";

const LOADER = new URL("./load.mjs", import.meta.url);
const WARMER = new URL("./warm.mjs", import.meta.url);

/** Node 20 can keep the bytecode of a script but not of a module, so start.js becomes a script and its loader. */
export async function cacheStart(dist: string): Promise<void> {
  const start = join(dist, "start.js");
  const { output } = await Rolldown.build({
    input: start,
    platform: "node",
    external: (id) => id !== start && !id.includes("rolldown-runtime"),
    makeAbsoluteExternalsRelative: false,
    output: { format: "cjs", strict: true, comments: false },
    write: false,
  });
  const [{ code, exports }] = output;
  // The loader hands each export on once, so it would miss a later value.
  if (/defineProperty\(exports, ["']/.test(code))
    throw new Error("start.js exports a variable that changes.");
  // A script has no `import()` of its own.
  const body = code.replaceAll(/\bimport\((?=")/g, "load(");
  writeFileSync(join(dist, "start.cjs"), `(function (exports, require, __filename, load) {${body}\n})`);
  const loader = readFileSync(LOADER, "utf8");
  const facade = exports.map((name) => `const $${name} = start.${name}; export { $${name} as ${name} };\n`);
  writeFileSync(start, loader + facade.join(""));
  // V8 refuses a cache that was made under other flags, such as those of NODE_OPTIONS.
  execFileSync(process.execPath, [fileURLToPath(WARMER), dist], { env: {} });
}
