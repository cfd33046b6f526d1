import type { Diff } from "./diff.ts";

/** Reads a whole file. Undefined means that it is absent or not to be had; a failed read rejects. */
export type ReadFile = (path: string) => Promise<Uint8Array | undefined>;

/** Something to review, wherever it came from: a working tree, a patch file or a pull request. */
export type Change = {
  title: string;
  /** Undefined when the source has no description at all, as with a bare diff. */
  description: string | undefined;
  /** The branch that it is meant for, where known. */
  target: string | undefined;
  diff: Diff;
  /** The files on each side of the diff. A patch file has neither. */
  readBefore: ReadFile;
  readAfter: ReadFile;
};

export const CATEGORIES = [
  "bugfix",
  "feature",
  "aesthetic",
  "security",
  "docs",
  "dependency",
  "other",
] as const;
export type Category = (typeof CATEGORIES)[number];

/** What the maintainers wrote for reviewers. Always from the default branch, never from the change. */
export type Guidance = {
  scope: string | undefined;
  instructions: { path: string; text: string }[];
  pullTemplate: string | undefined;
  /** The root `.gitattributes`, which may mark files as generated or vendored. */
  attributes?: string;
  /** Globs of the files that say what CI runs here, beyond the usual places. */
  ciFiles?: string[];
};
