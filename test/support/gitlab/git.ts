import { createHash } from "node:crypto";
import type { Clock } from "../github/clock.ts";
import { ancestry, type Commit, type File, type Files, Git, type TreeEntry } from "../github/git.ts";

export type Signed = Commit & { author: string; tree: string };

export const sha1 = (data: string | Buffer) => createHash("sha1").update(data).digest("hex");
export const holds = (tip: Commit, commit: Commit) => ancestry(tip).has(commit);

/** What `head` has and `base` lacks, newest first. */
export function commitsBetween(base: Commit | undefined, head: Commit): Signed[] {
  const known = base ? ancestry(base) : new Set();
  const oldestFirst = new Set<Commit>();
  const visit = (commit: Commit) => {
    if (known.has(commit) || oldestFirst.has(commit)) return;
    commit.parents.forEach(visit);
    oldestFirst.add(commit);
  };
  visit(head);
  return [...oldestFirst].reverse() as Signed[];
}

/** The fake GitHub's model with git's own object ids, so that the real git can fetch from it and push to it. */
export class RealGit extends Git {
  /** Each with its header, as git hashes it. */
  readonly objects = new Map<string, Buffer>();
  readonly #entries = new Map<string, TreeEntry[]>();
  readonly #clock: Clock;
  #author = "maintainer";

  constructor(clock: Clock) {
    super(clock);
    this.#clock = clock;
  }

  /** Names the author of the next commits. */
  by({ username }: { username: string }): this {
    this.#author = username;
    return this;
  }

  override commit(parents: Commit[], files: Files, message = "Change something\n"): Signed {
    const [tree, at, author] = [this.#tree(files), this.#clock.tick(), this.#author];
    const signature = `${author} <${author}@example.com> ${Date.parse(at) / 1000} +0000`;
    const lines = [`tree ${tree}`, ...parents.map(({ sha }) => `parent ${sha}`)];
    const text = [...lines, `author ${signature}`, `committer ${signature}`, "", message].join("\n");
    return this.adopt(Buffer.from(text), { parents, files, message, at, author });
  }

  /** A commit whose text is given, as one that was pushed. */
  adopt(text: Buffer, parts: Omit<Signed, "sha" | "tree">): Signed {
    const commit = { ...parts, sha: this.#store("commit", text), tree: this.#tree(parts.files) };
    if (!this.commits.has(commit.sha)) this.commits.set(commit.sha, commit);
    return this.commits.get(commit.sha) as Signed;
  }

  file(bytes: Buffer, mode = "100644"): File {
    const sha = this.#store("blob", bytes);
    this.blobs.set(sha, bytes);
    return { mode, sha, bytes };
  }

  override tree(sha: string, recursive: boolean): TreeEntry[] | undefined {
    const entries = this.#entries.get((this.commits.get(sha) as Signed)?.tree ?? sha);
    if (!recursive) return entries;
    return entries?.flatMap((entry) => [
      entry,
      ...(this.tree(entry.sha, true) ?? []).map((inner) => ({
        ...inner,
        path: `${entry.path}/${inner.path}`,
      })),
    ]);
  }

  /** The files of `onto` with the change from `from` to `to`. Undefined if that conflicts. */
  apply(onto: Commit, from: Commit, to: Commit): Files | undefined {
    return this.merge({ ...onto, parents: [from] }, { ...to, parents: [from] });
  }

  /** As git does, it drops merges and the commits that become empty. */
  rebase(onto: Commit, head: Commit): Commit | undefined {
    if (holds(head, onto)) return head;
    let tip = onto as Signed;
    for (const commit of commitsBetween(onto, head).reverse()) {
      if (commit.parents.length > 1) continue;
      const files = this.apply(tip, commit.parents[0], commit);
      if (!files) return undefined;
      if (this.#tree(files) !== tip.tree)
        tip = this.by({ username: commit.author }).commit([tip], files, commit.message);
    }
    return tip;
  }

  #tree(files: Files): string {
    const entries: TreeEntry[] = [];
    const folders = new Map<string, Files>();
    for (const [path, file] of files) {
      const [name, ...rest] = path.split("/");
      if (rest.length > 0) folders.set(name, (folders.get(name) ?? new Map()).set(rest.join("/"), file));
      else
        entries.push({
          path,
          mode: file.mode,
          type: file.mode === "160000" ? "commit" : "blob",
          sha: file.sha,
        });
    }
    for (const [path, inside] of folders)
      entries.push({ path, mode: "040000", type: "tree", sha: this.#tree(inside) });
    const key = ({ path, type }: TreeEntry) => Buffer.from(type === "tree" ? `${path}/` : path);
    entries.sort((one, other) => Buffer.compare(key(one), key(other)));
    const parts = entries.flatMap(({ mode, path, sha }) => [
      Buffer.from(`${Number(mode)} ${path}\0`),
      Buffer.from(sha, "hex"),
    ]);
    const sha = this.#store("tree", Buffer.concat(parts));
    this.#entries.set(sha, entries);
    return sha;
  }

  #store(type: string, content: Buffer): string {
    const object = withHeader(type, content);
    const sha = sha1(object);
    if (type !== "blob") this.objects.set(sha, object);
    return sha;
  }
}

export const withHeader = (type: string, content: Buffer) =>
  Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]);
