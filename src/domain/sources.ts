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
