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

/** What to call a change, from its files and its author's words. It sets no scrutiny. */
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
  const addsSource = diff.files.some(({ status, path }) => status === "added" && isSource(path));
  return byTitle ?? categoryOfDescription(description ?? "") ?? (addsSource ? "feature" : "other");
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
