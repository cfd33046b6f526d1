const MAX_PATH_BYTES = 1_000;
const MAX_NAME_BYTES = 255;
const UNSAFE_CHARACTER = /[\\:"<>|?*\p{Cc}\p{Cs}\p{DI}\u2028\u2029]/u;
/** Windows drops a name's last dots and spaces, and takes `GIT~1` for `.git`. */
const WINDOWS_ALIAS = /[. ]$|~\d+(\.|$)/;

/** The same for two paths that some file system takes for one. */
export const foldedPath = (path: string) => path.normalize("NFKC").toUpperCase().toLowerCase();

/** Why no edit may have this path, whatever the tree holds. The reason does not quote it. */
export function pathFault(path: string): string | undefined {
  const names = foldedPath(path).split("/");
  if (names.some((name) => name === "" || name === "." || name === "..")) {
    return "the path must lead from the repository's root, with no leading slash and no . or ..";
  }
  if (names.includes(".git")) return "the path leads into git's own data";
  if (UNSAFE_CHARACTER.test(path) || names.some((name) => WINDOWS_ALIAS.test(name))) {
    return "the path has a character or a name that some systems read in another way";
  }
  const isTooLong = path.split("/").some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES);
  return isTooLong || Buffer.byteLength(path) > MAX_PATH_BYTES ? "the path is too long" : undefined;
}

/** `a/b/c` gives `a` and `a/b`. */
export function foldersOf(path: string): string[] {
  const names = path.split("/");
  return names.slice(1).map((_name, index) => names.slice(0, index + 1).join("/"));
}
