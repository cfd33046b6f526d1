import { baseName } from "../../../domain/file-kinds.ts";
import { BadCall } from "../toolbox.ts";

const MOST_ALTERNATIVES = 32;

const isGitData = (path: string) => /(^|[/\\])\.git([/\\]|$)/i.test(path);

export const isGlob = (path: string) => /[*{]/.test(path);

/** The path as the tree spells it. The root is "". */
export function insideTree(path: string): string {
  const isAbsolute = path !== "/" && /^([/\\]|[a-z]:[/\\])/i.test(path);
  if (isAbsolute || path.split(/[/\\]/).includes("..") || isGitData(path)) {
    throw new BadCall("that is outside the repository's files: give a path from its root, without ..");
  }
  return path
    .split("/")
    .filter((name) => name !== "" && name !== ".")
    .join("/");
}

/**
 * A file, a folder, or a glob with `*` and `{a,b}`. As in git's pathspecs, a star also matches slashes.
 * picomatch is not used, since its expressions backtrack and a model writes the glob.
 */
export function pathFilter(given = ""): (path: string) => boolean {
  const filter = insideTree(given);
  const isBelow = (path: string, top: string) => top === "" || path === top || path.startsWith(`${top}/`);
  if (!isGlob(filter)) return (path) => isBelow(path, filter) && !isGitData(path);
  // A glob that ends in a plain name may mean folders, as in `packages/*/src`.
  const withFolders = (glob: string) => (/\*.*\/[^*/]+$/.test(glob) ? [glob, `${glob}/*`] : [glob]);
  const globs = alternativesOf(filter)
    .flatMap(withFolders)
    .map((glob) => ({ glob, parts: glob.split(/\*+/) }));
  const matches = (path: string) =>
    globs.some(({ glob, parts }) => {
      if (parts.length === 1) return isBelow(path, glob);
      return fits(path, parts) || (!glob.includes("/") && fits(baseName(path), parts));
    });
  return (path) => (isBelow(path, filter) || matches(path)) && !isGitData(path);
}

/** The globs without braces. `**` before a slash may also stand for no folder at all. */
function alternativesOf(glob: string): string[] {
  const pending = [glob.replaceAll("**/", "{,*/}")];
  const done: string[] = [];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    const [, before, choices, after] = /^(.*)\{([^{}]*)\}(.*)$/s.exec(next) ?? [];
    if (choices === undefined) done.push(next);
    else pending.push(...choices.split(",").map((choice) => `${before}${choice}${after}`));
    if (done.length > MOST_ALTERNATIVES) throw new BadCall("the glob has too many alternatives");
  }
  return done;
}

/** Whether the text is these parts with anything between them. */
function fits(text: string, parts: string[]): boolean {
  const [first = "", last = ""] = [parts[0], parts.at(-1)];
  if (!text.startsWith(first) || !text.endsWith(last)) return false;
  let from = first.length;
  for (const part of parts.slice(1, -1)) {
    const at = text.indexOf(part, from);
    if (at < 0) return false;
    from = at + part.length;
  }
  return from <= text.length - last.length;
}
