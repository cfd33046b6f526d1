import type { Rule } from "../rule.ts";
import { type Excerpt, quoted, type Sighting } from "../sides.ts";
import { newlyFound, statements } from "./formats.ts";
import { type Field, isVersionRange, jsonFields, OUT_OF_VIEW, parentsInView } from "./json-fields.ts";

const INSTALL_HOOK = /^(pnpm:devPre|pre|post)?install$/;
// These run on install too, but nearly always to build the package or to set up git hooks.
const BUILD_HOOK = /^((pre|post)?(prepare|pack|uninstall)|prepublish(Only)?|dependencies)$/;
const FETCHES_OR_EVALUATES =
  /\b(curl|wget|nc|ncat|iwr|iex|eval|base64|powershell|pwsh|certutil)(\.exe)?[\s(]|:\/\/|\/dev\/tcp\/|\|\s*(ba|z)?sh\b|\b(node|bun|python3?|ruby|perl|(ba|z)?sh)\s+(-[epc]|--eval|--print)\b/i;
const COMPOSER_HOOK =
  /^(pre|post)-((install|update|create-project)-cmd|autoload-dump|package-(install|update)|root-package-install)$/;
const SETUP_HOOK =
  /^class \w+\((\w+\.)*_?(install|develop|egg_info)\w*\)|\bcmdclass\b.{0,200}["'](install|develop|egg_info)["']|^["'](install|develop|egg_info)["']\s*:\s*[A-Za-z_]/;
const SETUP_NETWORK =
  /\b(urlopen|urlretrieve|(requests|httpx)\.(get|post|put)|socket\.(socket|create_connection)|HTTPS?Connection)\(|["'](curl|wget)[\s"']/;

const CURE =
  "Remove it or make it a step that people run by choice; if it is needed, ask a maintainer to approve it.";

export const installScript: Rule = newlyFound([
  { path: /(^|\/)package\.json$/i, nested: true, find: (excerpt) => scripts(excerpt, runsOnNpmInstall) },
  {
    path: /(^|\/)composer\.json$/i,
    nested: true,
    find: (excerpt) => scripts(excerpt, ({ name }) => COMPOSER_HOOK.test(name)),
  },
  { path: /(^|\/)setup\.py$/i, find: setupCode },
  { path: /\.pth$/i, find: startupImports },
]);

function scripts(excerpt: Excerpt, isHook: (field: Field) => boolean): Sighting[] {
  return jsonFields(excerpt)
    .filter((field) => isHook(field) && isScript(field))
    .map(({ name, value, line }) => ({
      key: `${name} ${value}`,
      line,
      message: `The ${name} script ${quoted(value)} is new or changed, and runs on the machine of whoever installs. ${CURE}`,
    }));
}

function isScript(field: Field): boolean {
  if (field.value.trim() === "") return false;
  if (field.parents.at(-1) !== OUT_OF_VIEW) return parentsInView(field).join("/") === "scripts";
  // There is a package called `install`, and its version is no command.
  return field.name !== "install" || !isVersionRange(field.value);
}

function runsOnNpmInstall({ name, value }: Field): boolean {
  return INSTALL_HOOK.test(name) || (BUILD_HOOK.test(name) && FETCHES_OR_EVALUATES.test(value));
}

function setupCode(excerpt: Excerpt): Sighting[] {
  return statements(excerpt).flatMap(({ text, line }) => {
    const deed = SETUP_HOOK.test(text)
      ? "replaces an install command"
      : SETUP_NETWORK.test(text) && "uses the network";
    if (!deed) return [];
    const message = `This ${deed}, and setup.py runs on the machine of whoever installs. ${CURE}`;
    return [{ key: text.replace(/,$/, ""), line, message }];
  });
}

function startupImports(excerpt: Excerpt): Sighting[] {
  const message = `Python runs an import line in a .pth file each time that it starts. ${CURE}`;
  return statements(excerpt)
    .filter(({ text }) => /^import\s/.test(text))
    .map(({ text, line }) => ({ key: text, line, message }));
}
