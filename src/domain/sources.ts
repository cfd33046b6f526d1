import type { ReadFile } from "./change.ts";

/** All the regular files of one commit or working tree, for looking things up. Nothing is fetched until asked for. */
export interface Sources {
  /** Sorted. Symlinks and submodules are left out. */
  paths(): Promise<string[]>;
  /** Never through a symlink, and never outside the tree. */
  read: ReadFile;
  /** The files' contents in bulk, for searching. `isWhole` is false when size limits left some out. */
  contents(): Promise<{ files: ReadonlyMap<string, Uint8Array>; isWhole: boolean }>;
}

/** The files of one commit. */
export interface Tree {
  readonly commit: string;
  /** Regular files only, never through a symlink. */
  read: ReadFile;
  /** Names of the regular files directly in a folder (`""` is the root); none if it is absent. */
  list(folder: string): Promise<string[]>;
}
