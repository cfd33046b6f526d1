// Plain JavaScript with no imports from packages: it runs before anything is installed.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));
export const binary = join(root, "dist", "reeve.js");

/** Set-up speaks only on failure, and on standard error, so that a command's own output can be piped. */
function run(command, args, options = {}) {
  const { status, error, stdout, stderr } = spawnSync(command, args, { cwd: root, ...options });
  if (status === 0) return;
  console.error(error?.message ?? `${stdout}${stderr}`);
  process.exit(status ?? 1);
}

export const readJson = (path) => JSON.parse(readFileSync(join(root, path), "utf8"));

export function areInstalled(packages) {
  const locked = readJson("package-lock.json").packages;
  return Object.keys(packages).every((name) => {
    const manifest = `node_modules/${name}/package.json`;
    return (
      existsSync(join(root, manifest)) &&
      readJson(manifest).version === locked[`node_modules/${name}`]?.version
    );
  });
}

/** Installs what the package.json in `cwd` names, as the lockfile beside it pins it, and runs none of it. */
export function npmCi(options) {
  console.error("Installing dependencies…");
  // `npm install --global` and `npm pack --dry-run` hand their flags down to the scripts that they run.
  const flags = [
    "--include=dev",
    "--ignore-scripts",
    "--global=false",
    "--location=project",
    "--dry-run=false",
  ];
  run("npm", ["ci", ...flags, "--loglevel=error", "--prefix", "."], {
    shell: process.platform === "win32",
    ...options,
  });
}

function install() {
  const { dependencies, devDependencies } = readJson("package.json");
  if (!areInstalled({ ...dependencies, ...devDependencies })) npmCi();
}

export function build() {
  install();
  const { bin } = readJson("node_modules/tsdown/package.json");
  run(process.execPath, [join(root, "node_modules", "tsdown", bin.tsdown)]);
}

export function buildIfStale() {
  install();
  const sources = readdirSync(join(root, "src"), { recursive: true }).map((path) => join("src", path));
  const builtAt = existsSync(binary) ? statSync(binary).mtimeMs : 0;
  const inputs = [...sources, "package.json", "package-lock.json", "tsdown.config.ts"];
  if (inputs.some((path) => statSync(join(root, path)).mtimeMs > builtAt)) build();
}
