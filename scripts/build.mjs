import { basename } from "node:path";
import { build, buildIfStale, root } from "./setup.mjs";

// In a global install from git, npm links its temporary clone into place, and then trips over the link.
const { npm_config_global, npm_config_install_links } = process.env;
const isNpmsClone = basename(root).startsWith("git-clone");
if (isNpmsClone && npm_config_global === "true" && npm_config_install_links !== "true") {
  console.error('To install globally from git, run: npm install --global "./$(npm pack --silent GIT_URL)"');
  process.exit(1);
}

if (process.argv.includes("--if-stale")) buildIfStale();
else build();
