import type { DiffLine, FileChange } from "../../../domain/diff.ts";

const MOVED = /^Submodule (.+) ([\da-f]{7,64})\.{2,3}([\da-f]{7,64})(?: \([a-z ]+\))?:?$/s;
const DIRTY = /^Submodule (.+) contains (?:modified|untracked) content$/s;

/** Reads a line of `git diff --submodule=log` as the short form would have given it. */
export function loggedSubmodule(line: string): FileChange | undefined {
  const dirty = DIRTY.exec(line)?.[1];
  if (dirty) return { path: dirty, status: "modified", kind: "submodule", hunks: [] };
  const [, path, from, to] = MOVED.exec(line) ?? [];
  if (!path || !from || !to) return undefined;
  const [existed, exists] = [/[^0]/.test(from), /[^0]/.test(to)];
  const lines: DiffLine[] = [];
  if (existed) lines.push({ kind: "removed", text: `Subproject commit ${from}`, oldLine: 1 });
  if (exists) lines.push({ kind: "added", text: `Subproject commit ${to}`, newLine: 1 });
  return {
    path,
    status: !existed ? "added" : exists ? "modified" : "deleted",
    kind: "submodule",
    hunks: [{ oldStart: Number(existed), newStart: Number(exists), heading: "", lines }],
  };
}
