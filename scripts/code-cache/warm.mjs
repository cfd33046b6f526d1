// V8 compiles a function when it is first called, so the cache is taken after a real run.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const built = (name) => import(pathToFileURL(join(dist, name)).href);
const [dist] = process.argv.splice(2);

process.argv.push("status", "--from", fileURLToPath(new URL("pull.json", import.meta.url)));
await built("reeve.js");
const { cacheFile, script } = await built("start.js");
writeFileSync(cacheFile, script.createCachedData());
// The sample has blockers, for which the command's status is 1.
process.exitCode = process.exitCode === 1 ? 0 : 2;
