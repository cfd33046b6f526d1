import type { Excerpt } from "../sides.ts";
import { type Field, isVersionRange, jsonFields, OUT_OF_VIEW, parentsInView } from "./json-fields.ts";

const SECTION = /^((dev|peer|optional)Dependencies|dependencies|overrides|resolutions|catalogs?)$/;
const ADDRESS = /^(git(\+\w+)?:|https?:|ssh:|github:|gitlab:|bitbucket:|gist:|[\w.-]+@[\w.-]+\.\w+:)/i;
const SHORTHAND = /^\w[\w-]*\/[\w.-]+(#.*)?$/;
const ONLY_A_DEPENDENCY = /^(git|ssh|bitbucket|gist)[\w+]*[:@]|\.(tgz|tar\.gz|git)(#|$)|^[\w-]+\/[\w.-]+#/;
const METADATA =
  /^(\$schema|name|version|description|repository|homepage|bugs|funding|url|web|author|license|registry|directory|main|module|browser|types|typings|bin|man|style|unpkg|jsdelivr|import|require|default|source|icon|node|npm)$/;
const FILE_NAME = /\.([cm]?[jt]sx?|json|css|sh|md)$/;

/** The dependencies in a package.json, or a stretch of one, that npm would fetch from git or a URL. */
export function remoteNpmDependencies(excerpt: Excerpt): Field[] {
  const fields = jsonFields(excerpt);
  const amongVersions = fields.some(
    (field) =>
      field.parents.at(-1) === OUT_OF_VIEW && !METADATA.test(field.name) && isVersionRange(field.value),
  );
  return fields.filter((field) => {
    const spec = field.value.trim();
    if (!(ADDRESS.test(spec) || SHORTHAND.test(spec)) || spec.startsWith("git+file:")) return false;
    if (field.parents.at(-1) !== OUT_OF_VIEW) return isInSection(field);
    // With the section out of view, the value and the lines around it are the evidence.
    if (METADATA.test(field.name)) return false;
    return ONLY_A_DEPENDENCY.test(spec) || (amongVersions && (ADDRESS.test(spec) || !FILE_NAME.test(spec)));
  });
}

function isInSection(field: Field): boolean {
  const [outer = "", inner = ""] = parentsInView(field);
  return SECTION.test(outer === "pnpm" || outer === "workspaces" ? inner : outer);
}
