// The build makes this dist/start.js, and adds its exports. See docs/performance.md.
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
// Imported, these would load all that their lazy exports need.
const { existsSync, readFileSync } = require("node:fs");
const { Script } = require("node:vm");

const filename = require.resolve("./start.cjs");

/** Only the build writes it, beside the code: whoever could change the one could change the other. */
export const cacheFile = `${filename}.${process.version}-${process.platform}-${process.arch}.cache`;

export const script = new Script(readFileSync(filename, "utf8"), {
  filename,
  cachedData: existsSync(cacheFile) ? readFileSync(cacheFile) : undefined,
});

const start = {};
script.runInThisContext()(start, require, filename, (specifier) => import(specifier));
