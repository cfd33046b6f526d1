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

export function addedLines(file: FileChange) {
  return file.hunks.flatMap((hunk) => hunk.lines.filter((line) => line.kind === "added"));
}

export function removedLines(file: FileChange) {
  return file.hunks.flatMap((hunk) => hunk.lines.filter((line) => line.kind === "removed"));
}

/** Both names of a moved file: moving a file away changes its old place too. */
export function pathsOf(file: FileChange): string[] {
  return file.status === "renamed" && file.oldPath ? [file.path, file.oldPath] : [file.path];
}

/** How many lines the files add and remove. */
export function changedLineCount(files: FileChange[]): number {
  return files.reduce((sum, file) => sum + addedLines(file).length + removedLines(file).length, 0);
}

/** Each unbroken run of the lines that pass the test. */
export function runsOf(lines: DiffLine[], test: (line: DiffLine) => boolean): DiffLine[][] {
  const runs: DiffLine[][] = [[]];
  for (const line of lines) {
    if (test(line)) runs.at(-1)?.push(line);
    else if (runs.at(-1)?.length) runs.push([]);
  }
  return runs.filter((run) => run.length > 0);
}

/** Where a line of the old file stands in the new one. Undefined if it is removed. */
export function newLineOf(file: FileChange, oldLine: number): number | undefined {
  const removed = removedLines(file).filter((line) => line.oldLine <= oldLine);
  if (removed.at(-1)?.oldLine === oldLine) return undefined;
  let line = oldLine - removed.length;
  for (const { newLine } of addedLines(file)) if (newLine <= line) line++;
  return line;
}

/** The texts of these lines of the new file, if one hunk holds them all. Only there can a line comment go. */
export function newSideLines({ hunks }: FileChange, first: number, last: number): string[] | undefined {
  const texts = hunks
    .findLast(({ newStart }) => newStart <= first)
    ?.lines.filter((line) => line.kind !== "removed" && line.newLine >= first && line.newLine <= last)
    .map(({ text }) => text);
  return texts?.length === last - first + 1 ? texts : undefined;
}
