import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Rolldown, type UserConfig } from "tsdown";

/** Most commands start with these, and Node takes longer to find their many files than to run them. */
const BUNDLED = [/^(@exodus\/bytes|commander|kysely|yaml|env-paths|lru-cache|markdown-it|zod)(\/|$)/];

/** Node takes over a millisecond for each file. A group is one file, with all it imports that no earlier one holds. */
const GROUPS: Rolldown.CodeSplittingGroup[] = [
  { name: "program", test: /cli.program\.ts$/ },
  { name: "libraries", test: /node_modules.(@exodus|lru-cache|markdown-it|zod)\W/ },
  // What `review` shares with `status`, so that it need not load the rest of that.
  {
    name: "common",
    test: /src.(app.(config|input)|domain.(change|review)|engine.(backoff|documents)|text.(first-fault|group-by|json))\.ts$/,
  },
  { name: "status", test: /status.reporter\.ts$/ },
];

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

/** The declarations' printer moves a field's comment to the end of the line before, where editors miss it. */
const fieldComments: Rolldown.Plugin = {
  name: "field-comments",
  generateBundle(_, bundle) {
    for (const file of Object.values(bundle)) {
      if (file.type !== "chunk" || !file.fileName.endsWith(".d.ts")) continue;
      file.code = file.code.replace(/^( *)(\S.*[;{]) (?=\/\*\*)/gm, "$1$2\n$1");
    }
  },
};

const shared: UserConfig = {
  platform: "node",
  target: "node20",
  fixedExtension: false,
  logLevel: "warn",
  deps: { alwaysBundle: BUNDLED, onlyBundle: false },
};

export default defineConfig([
  {
    ...shared,
    entry: { reeve: "src/main.ts" },
    dts: false,
    plugins: [notices],
    outputOptions: { codeSplitting: { groups: GROUPS } },
  },
  {
    ...shared,
    entry: { api: "src/hosts/api/index.ts" },
    // The API spells its types out, so Oxc can write its declarations without the compiler.
    dts: { entry: "src/hosts/api/index.ts", oxc: true },
    plugins: [fieldComments],
  },
]);
