// The build makes this dist/start.js, and adds its exports. See docs/performance.md.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
// Imported, these would load all that their lazy exports need.
const { existsSync, readFileSync, statSync } = require("node:fs");
const { Script } = require("node:vm");

const filename = `${import.meta.dirname}/start.cjs`;
// V8 checks its own version, but not how it was built. The binary's size tells builds apart.
const thisNode = `${process.version}-${process.arch}-${statSync(process.execPath).size}`;

/** Only the build writes it, beside the code: whoever could change the one could change the other. */
export const cacheFile = `${filename}.${thisNode}.cache`;

export const script = new Script(readFileSync(filename, "utf8"), {
  filename,
  cachedData: existsSync(cacheFile) ? readFileSync(cacheFile) : undefined,
});

const start = {};
script.runInThisContext()(start, require, filename, (specifier) => import(specifier));
