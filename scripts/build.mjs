import { build, buildIfStale } from "./setup.mjs";

if (process.argv.includes("--if-stale")) buildIfStale();
else build();
