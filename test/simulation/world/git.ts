import type { Check } from "../../../src/domain/pull.ts";
import type { Run } from "./ci.ts";

/** Each path's content. A byte is a character. */
export type Tree = ReadonlyMap<string, string>;

export type Commit = {
  /** Sorts by age. */
  id: string;
  parents: Commit[];
  tree: Tree;
  runs: Run[];
  verdict?: Check;
  /** The forge has shown Reeve its tests as passed, while it was a head. */
  wasShownTested?: true;
  /** It merges the target into its first parent, and does nothing else. */
  isUpdate?: true;
  /** Set only where Reeve wrote the commit. */
  message?: string;
};

export type Edit = { path: string; before: string | undefined; after: string | undefined };

export function differences(before: Tree, after: Tree): Edit[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => before.get(path) !== after.get(path))
    .sort()
    .map((path) => ({ path, before: before.get(path), after: after.get(path) }));
}

export function withEdits(tree: Tree, edits: Pick<Edit, "path" | "after">[]): Tree {
  const edited = new Map(tree);
  for (const { path, after } of edits) {
    if (after === undefined) edited.delete(path);
    else edited.set(path, after);
  }
  return edited;
}

function ancestry(commit: Commit): Set<Commit> {
  const all = new Set([commit]);
  for (const { parents } of all) for (const parent of parents) all.add(parent);
  return all;
}

/** Those that the head would bring to the target. */
export function commitsBeyond(target: Commit, head: Commit): Commit[] {
  const landed = ancestry(target);
  return [...ancestry(head)].filter((commit) => !landed.has(commit));
}

export function mergeBase(one: Commit, other: Commit): Commit {
  const held = ancestry(one);
  return [...ancestry(other)]
    .filter((commit) => held.has(commit))
    .reduce((newest, commit) => (commit.id > newest.id ? commit : newest));
}

/** The commit, and then each one before it on its own branch. */
export function firstParents(commit: Commit): Commit[] {
  return [commit, ...(commit.parents[0] ? firstParents(commit.parents[0]) : [])];
}

export type Comparison = {
  base: Commit;
  /** What the head has changed since `base`. */
  edits: Edit[];
  /** The same for two heads that make the same edits. */
  patch: string;
  /** What a merge would give. Undefined if both sides have changed one file, each in its own way. */
  merged: Tree | undefined;
};

const compared = new WeakMap<Commit, { target: Commit; comparison: Comparison }>();

export function compare(target: Commit, head: Commit): Comparison {
  const known = compared.get(head);
  if (known?.target === target) return known.comparison;
  const base = mergeBase(target, head);
  const edits = differences(base.tree, head.tree);
  const isClean = edits.every(({ path, before, after }) => [before, after].includes(target.tree.get(path)));
  const merged = isClean ? withEdits(target.tree, edits) : undefined;
  const comparison = { base, edits, patch: JSON.stringify(edits), merged };
  compared.set(head, { target, comparison });
  return comparison;
}

const linesOf = (text = "") => text.split("\n").slice(0, -1);

/** One hunk: the lines that both sides begin and end with, and what lies between. */
export function hunkOf({ before, after }: Edit) {
  const [old, now] = [linesOf(before), linesOf(after)];
  const most = Math.min(old.length, now.length);
  let [start, end] = [0, 0];
  while (start < most && old[start] === now[start]) start++;
  while (start + end < most && old.at(-1 - end) === now.at(-1 - end)) end++;
  return {
    above: now.slice(0, start),
    removed: old.slice(start, old.length - end),
    added: now.slice(start, now.length - end),
    below: now.slice(now.length - end),
  };
}
