/** A file, symlink or submodule of a commit, by its whole path. */
export type TreeEntry = { path: string; mode: string; sha: string; size: number };

export const LINK_MODE = "120000";

export const isRegularMode = (mode: string) => mode.startsWith("100");

export const kindOfMode = (mode: string | undefined) =>
  mode === LINK_MODE ? "symlink" : mode === "160000" ? "submodule" : "text";

// Windows ignores dots and spaces at the end of a name, and macOS some invisible characters within it.
const GIT_FOLDER = /^(\.git|git~1)[. ]*(:|$)/i;
const INVISIBLE = /\p{Cf}/gu;

/** False for a path that leads out of a checkout or into `.git`, which a forge may hold all the same. */
export function mayBePath(path: string): boolean {
  return path
    .split(/[/\\]/)
    .every((name) => !/^\.{0,2}$|\0/.test(name) && !GIT_FOLDER.test(name.replace(INVISIBLE, "")));
}
