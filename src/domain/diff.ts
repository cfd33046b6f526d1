/** `text` has no line ending: the carriage return of a CRLF file is dropped too. */
export type DiffLine =
  | { kind: "added"; text: string; newLine: number }
  | { kind: "removed"; text: string; oldLine: number }
  | { kind: "context"; text: string; oldLine: number; newLine: number };

export type Hunk = {
  oldStart: number;
  newStart: number;
  /** What git prints after the second `@@`, often the enclosing declaration. */
  heading: string;
  lines: DiffLine[];
};

export type FileChange = {
  /** The path after the change; for a deleted file, the path it had. */
  path: string;
  /** The source of a rename or a copy. */
  oldPath?: string;
  status: "added" | "modified" | "deleted" | "renamed" | "copied";
  /** A symlink's target and a submodule's commit are the lines of its hunk. */
  kind: "text" | "binary" | "symlink" | "submodule";
  /** Git modes such as `100755`, where the diff states them. */
  oldMode?: string;
  newMode?: string;
  /** Blob ids, perhaps abbreviated, where the diff states them. */
  oldBlob?: string;
  newBlob?: string;
  hunks: Hunk[];
  /** The new content, or its start, where a `git diff --binary` patch carries it. */
  bytes?: Uint8Array;
  /** Why the lines of a text file are missing. Such a file counts as unread. */
  withheld?: string;
};

export type Diff = {
  files: FileChange[];
  /** Why whole files are missing from the list, such as a forge's cap. */
  truncated?: string;
};

export type AddedLine = Extract<DiffLine, { kind: "added" }>;
export type RemovedLine = Extract<DiffLine, { kind: "removed" }>;

export function addedLines(file: FileChange): AddedLine[] {
  return file.hunks.flatMap((hunk) => hunk.lines.filter((line) => line.kind === "added"));
}

export function removedLines(file: FileChange): RemovedLine[] {
  return file.hunks.flatMap((hunk) => hunk.lines.filter((line) => line.kind === "removed"));
}

/** Both names of a moved file: moving a file away changes its old place too. */
export function pathsOf(file: FileChange): string[] {
  return file.status === "renamed" && file.oldPath ? [file.path, file.oldPath] : [file.path];
}
