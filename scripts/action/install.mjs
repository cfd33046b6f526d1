// Installs just what one run of the Action needs. It keeps no cache, which another workflow could fill with code.
import { copyFileSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { areInstalled, npmCi, root } from "../setup.mjs";
import { packagesFor } from "./packages.mjs";

/** The way to the registry. The rest of the job's environment may hold credentials. */
const FOR_NPM = /^(PATH|HOME|TMPDIR|(HTTPS?|NO)_PROXY|NODE_EXTRA_CA_CERTS|npm_config_(registry|cache))$/i;

const dependencies = packagesFor(process.env);
if (!areInstalled(dependencies)) {
  // Given a package.json that names fewer packages, `npm ci` leaves the lockfile's others out.
  const cwd = mkdtempSync(join(root, ".install-"));
  writeFileSync(join(cwd, "package.json"), JSON.stringify({ dependencies }));
  for (const name of ["package-lock.json", ".npmrc"]) copyFileSync(join(root, name), join(cwd, name));
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => FOR_NPM.test(name)));
  npmCi({ cwd, env: { ...env, npm_config_prefer_offline: "true", npm_config_update_notifier: "false" } });
  rmSync(join(root, "node_modules"), { recursive: true, force: true });
  renameSync(join(cwd, "node_modules"), join(root, "node_modules"));
  rmSync(cwd, { recursive: true });
}
