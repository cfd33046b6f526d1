import type { Category, Change } from "../domain/change.ts";
import { addedLines, type FileChange, pathsOf, removedLines } from "../domain/diff.ts";
import { extensionOf, isLockfile, isManifest, isMedia, isProse, isSource } from "../domain/file-kinds.ts";
import { globMatcher } from "../text/globs.ts";
import { categoryOfDescription, categoryOfTitle } from "./classify-words.ts";

const STYLE_SHEETS = ["css", "scss", "sass", "less", "styl"];
const inDocsFolder = globMatcher(["{doc,docs,documentation}/**"]);
const VERSION = /[\^~<>=v]{0,2}\d[\w.+*-]*/g;
/** A manifest's own version: raising it is a release. */
const OWN_VERSION = /^\s*"?version"?\s*[:=]/;
/** How the common languages begin something that other code can call. */
const DEFINITIONS = [
  /^(?:export (?:default )?)?(?:async |abstract )?(?:function\*?|func|fun|fn|class) /,
  /^(?:export|exports|module\.exports|const)\b[^=]{0,200}= (?:async\b|function\b|\(|\w+ =>)/,
  /^\s*(?:async )?def [a-z]/,
  /^\s*(?:pub|public) .{0,200}[({]/,
];
const STUB_LINES = 10;

/** What to call a change, from its files and its author's words. How closely it is read is up to `scrutinyOf`. */
export function classify({
  title,
  description,
  diff,
}: Pick<Change, "title" | "description" | "diff">): Category {
  const byFiles = categoryOfFiles(diff.files);
  if (byFiles === "docs" || byFiles === "dependency") return byFiles;
  const byTitle = categoryOfTitle(title);
  // A style sheet can hold a real fix.
  if (byFiles === "aesthetic") return byTitle === "bugfix" || byTitle === "security" ? byTitle : byFiles;
  // Docs need no tests, so only its files can make a change that.
  if (byTitle === "dependency") return diff.files.flatMap(pathsOf).some(isSource) ? "other" : byTitle;
  if (byTitle === "docs") return "other";
  return (
    byTitle ??
    categoryOfDescription(description ?? "") ??
    (diff.files.some(addsAbility) ? "feature" : "other")
  );
}

/** Whether it is a new module, or defines more functions and classes than it did. */
export function addsAbility(file: FileChange): boolean {
  if (!isSource(file.path)) return false;
  const [before, after] = [removedLines(file), addedLines(file)];
  if (file.status === "added" && after.length > STUB_LINES) return true;
  const isDefinition = ({ text }: { text: string }) => DEFINITIONS.some((start) => start.test(text));
  return after.filter(isDefinition).length > before.filter(isDefinition).length;
}

export function categoryOfFiles(files: FileChange[]): Category | undefined {
  const paths = files.flatMap(pathsOf);
  const only = (main: (path: string) => boolean, beside: (path: string) => boolean) =>
    paths.some(main) && paths.every((path) => main(path) || beside(path));
  if (only(isDocument, isPicture)) return "docs";
  if (only(isStyleSheet, isPicture)) return "aesthetic";
  return files.length > 0 && files.every(isVersionBump) ? "dependency" : undefined;
}

const isPicture = (path: string) => isMedia(path) || extensionOf(path) === "svg";
const isStyleSheet = (path: string) => STYLE_SHEETS.includes(extensionOf(path));

function isDocument(path: string): boolean {
  if (isProse(path)) return true;
  return inDocsFolder(path) && !isManifest(path) && (isPicture(path) || extensionOf(path) === "txt");
}

/** A lock file, or a manifest in which only the versions of dependencies differ. */
function isVersionBump(file: FileChange): boolean {
  if (pathsOf(file).every(isLockfile)) return true;
  if (!isManifest(file.path) || file.status !== "modified") return false;
  const [before, after] = [removedLines(file), addedLines(file)];
  const shape = (lines: { text: string }[]) => lines.map(({ text }) => text.replace(VERSION, "0")).join("\n");
  return after.some(({ text }) => !OWN_VERSION.test(text)) && shape(before) === shape(after);
}
