import type { Change } from "./change.ts";
import type { FileChange } from "./diff.ts";
import type { Sources, Tree } from "./sources.ts";

/** `at` is when it was committed, in ISO 8601. */
export type PastCommit = { id: string; parents: string[]; at: string; message: string };

/** What leads from one commit to a later one, each by its full id. */
export type Span = { base: string; head: string };

export type Lines = { first: number; last: number };

/** The committed past of a repository. Reading it changes nothing, and fetches nothing. */
export interface History {
  /** A commit or a merge against its first parent, or `BASE..HEAD` from where the two part. Else why there is none. */
  span(written: string): Promise<Span | { problem: string }>;
  /** Named by the messages of its commits. */
  change(span: Span): Promise<Change>;
  /** Its diff alone. Undefined if it adds and removes more than `maxLines`. */
  files(span: Span, maxLines: number): Promise<FileChange[] | undefined>;
  tree(commit: string): Tree;
  sources(commit: string): Sources;
  /** The newest that lead to a revision, each before its parents. Undefined if there is no such revision. */
  commits(revision: string, limit: number): Promise<PastCommit[] | undefined>;
  /** The ids of those in a span, or of those that change one of `paths`. */
  within(span: Span, paths?: string[]): Promise<string[]>;
  isAncestor(span: Span): Promise<boolean>;
  /** Where these lines of a file at `head` were at `base`. Those written since are left out. */
  trace(span: Span, path: string, lines: Lines[]): Promise<{ path: string; line: number }[]>;
  isShallow(): Promise<boolean>;
  /** Its OWNER/NAME on each remote. */
  slugs(): Promise<string[]>;
}
