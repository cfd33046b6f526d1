import { createHash } from "node:crypto";
import { applyPatch, structuredPatch } from "diff";
import type { Clock } from "./clock.ts";

export type File = { mode: string; sha: string; bytes: Buffer };
export type Files = Map<string, File>;
export type Commit = { sha: string; parents: Commit[]; files: Files; message: string; at: string };
export type Edits = Record<string, string | Uint8Array | null | { mode: string; content: string }>;
export type TreeEntry = { path: string; mode: string; type: string; sha: string; size?: number };

const hash = (...parts: (string | Buffer)[]) =>
  parts.reduce((sum, part) => sum.update(part), createHash("sha1")).digest("hex");

/** One object store, shared by a repository and its forks as on GitHub. */
export class Git {
  readonly commits = new Map<string, Commit>();
  readonly blobs = new Map<string, Buffer>();
  readonly #trees = new Map<string, Files>();
  readonly #clock: Clock;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  commit(parents: Commit[], files: Files, message = "Change something"): Commit {
    const commit = {
      sha: hash(`commit ${this.commits.size}`),
      parents,
      files,
      message,
      at: this.#clock.now(),
    };
    this.commits.set(commit.sha, commit);
    return commit;
  }

  edit(parent: Commit | undefined, edits: Edits, message?: string): Commit {
    const files = new Map(parent?.files);
    for (const [path, edit] of Object.entries(edits)) {
      if (edit === null) files.delete(path);
      else if (typeof edit === "object" && "mode" in edit)
        files.set(path, this.#file(edit.content, edit.mode));
      else files.set(path, this.#file(edit, files.get(path)?.mode ?? "100644"));
    }
    return this.commit(parent ? [parent] : [], files, message);
  }

  /** An entry with no content is deleted. */
  writeTree(entries: { path: string; mode: string; content?: string }[], base?: Files): string {
    const files = new Map(base);
    for (const { path, mode, content } of entries) {
      if (content === undefined) files.delete(path);
      else files.set(path, this.#file(content, mode));
    }
    return this.#folder("", files, false)[0].sha;
  }

  filesOf(tree: string): Files | undefined {
    return this.#trees.get(tree);
  }

  /** The entries of a commit's root or of a tree. */
  tree(sha: string, recursive: boolean): TreeEntry[] | undefined {
    const files = this.commits.get(sha)?.files ?? this.#trees.get(sha);
    if (!files) return undefined;
    const entries: TreeEntry[] = [];
    const folders = new Map<string, Files>();
    for (const [path, file] of files) {
      const [name = "", ...rest] = path.split("/");
      if (rest.length > 0) folders.set(name, (folders.get(name) ?? new Map()).set(rest.join("/"), file));
      else entries.push({ path, mode: file.mode, type: "blob", sha: file.sha, size: file.bytes.length });
    }
    return entries.concat([...folders].flatMap(([name, inside]) => this.#folder(name, inside, recursive)));
  }

  /** The files after merging `head` into `base`, or undefined if they conflict. */
  merge(base: Commit, head: Commit): Files | undefined {
    const common = mergeBase(base, head).files;
    const files = new Map(base.files);
    for (const path of new Set([...common.keys(), ...head.files.keys()])) {
      const [was, ours, theirs] = [common.get(path), base.files.get(path), head.files.get(path)];
      if (isSame(was, theirs) || isSame(ours, theirs)) continue;
      const merged = isSame(was, ours) ? theirs : this.#mergeLines(was, ours, theirs);
      if (merged === false) return undefined;
      if (merged) files.set(path, merged);
      else files.delete(path);
    }
    return files;
  }

  #mergeLines(was?: File, ours?: File, theirs?: File): File | false {
    if (!was || !ours || !theirs) return false;
    const text = applyPatch(
      String(ours.bytes),
      structuredPatch("", "", String(was.bytes), String(theirs.bytes)),
    );
    return text !== false && this.#file(text, theirs.mode);
  }

  #folder(path: string, files: Files, recursive: boolean): TreeEntry[] {
    const sha = hash(JSON.stringify([...files].map(([name, file]) => [name, file.mode, file.sha]).sort()));
    this.#trees.set(sha, files);
    const below = recursive ? (this.tree(sha, true) ?? []) : [];
    return [
      { path, mode: "040000", type: "tree", sha },
      ...below.map((entry) => ({ ...entry, path: `${path}/${entry.path}` })),
    ];
  }

  #file(content: string | Uint8Array, mode: string): File {
    const bytes = Buffer.from(content);
    const sha = hash(`blob ${bytes.length}\0`, bytes);
    this.blobs.set(sha, bytes);
    return { mode, sha, bytes };
  }
}

export function isSame(one: File | undefined, other: File | undefined): boolean {
  return one?.sha === other?.sha && one?.mode === other?.mode;
}

export function mergeBase(one: Commit, other: Commit): Commit {
  const reachable = ancestry(one);
  const shared = [...ancestry(other)].filter((commit) => reachable.has(commit));
  // After a merge from the target, an older common commit can be as near as the best one.
  const older = new Set(shared.flatMap(({ parents }) => parents));
  const common = shared.find((commit) => !older.has(commit));
  if (!common) throw new Error(`${one.sha} and ${other.sha} share no history`);
  return common;
}

/** Nearest first. */
export function ancestry(commit: Commit): Set<Commit> {
  const found = new Set([commit]);
  for (const { parents } of found) for (const parent of parents) found.add(parent);
  return found;
}
