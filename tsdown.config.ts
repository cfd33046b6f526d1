import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Rolldown } from "tsdown";

/** Most commands start with these, and Node takes longer to find their many files than to run them. */
const BUNDLED = [/^(commander|markdown-it|zod)(\/|$)/];

const PACKAGE_FOLDER = /^.*[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?([^\\/]+)/;

/** Ships the licence of every package that the bundle holds code from. */
const notices: Rolldown.Plugin = {
  name: "third-party-notices",
  generateBundle(_, bundle) {
    const modules = Object.values(bundle).flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
    const folders = new Set(modules.flatMap((id) => PACKAGE_FOLDER.exec(id)?.[0] ?? []));
    const texts = [...folders].sort().map((folder) => {
      const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
      if (!licence) return this.error(`${folder} has no licence file to ship.`);
      return `# ${PACKAGE_FOLDER.exec(folder)?.[1]}\n\n${readFileSync(join(folder, licence), "utf8")}`;
    });
    this.emitFile({ type: "asset", fileName: "THIRD-PARTY-NOTICES.txt", source: texts.join("\n") });
  },
};

export default defineConfig({
  entry: { reeve: "src/cli/main.ts", action: "src/action/main.ts" },
  platform: "node",
  target: "node20",
  fixedExtension: false,
  dts: false,
  logLevel: "warn",
  deps: { alwaysBundle: BUNDLED, onlyBundle: false },
  plugins: [notices],
});
