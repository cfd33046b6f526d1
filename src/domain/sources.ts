import type { ReadFile } from "./change.ts";

/** All the regular files of one commit or working tree, for looking things up. Nothing is fetched until asked for. */
export interface Sources {
  /** Sorted. Symlinks and submodules are left out. */
  paths(): Promise<string[]>;
  /** Never through a symlink, and never outside the tree. */
  read: ReadFile;
  /** The text files in bulk, for searching. */
  contents(): Promise<Contents>;
}

/** `no-room`: the others took all the memory allowed. `absent`: an archive lacks it, or it could not be read. */
export type Omission = "too-large" | "binary" | "no-room" | "absent";

/** `leftOut` has every other file that may hold text. Images and the like are in neither. */
export type Contents = { files: ReadonlyMap<string, Uint8Array>; leftOut: ReadonlyMap<string, Omission> };

/** The files of one commit. */
export interface Tree {
  readonly commit: string;
  /** Regular files only, never through a symlink. */
  read: ReadFile;
  /** Names of the regular files directly in a folder (`""` is the root); none if it is absent. */
  list(folder: string): Promise<string[]>;
  /** Where CI's own file can include others from anywhere: globs of them all. */
  ciFiles?(): Promise<string[]>;
}
