/** A file to lay on a commit. Null deletes it. Unless it is made executable, it keeps its mode. */
export type Laid = { path: string; text: string | Uint8Array | null; isExecutable?: boolean };

/** Fills an empty folder with a commit: every file, with its mode, and no `.git`. */
export type Unpack = (folder: string) => Promise<void>;

export type TestRun = {
  /**
   * `over-limit`: stopped for its use of memory, disk or processes, as the last line of the output says.
   * `broken`: the sandbox did not start or the files could not be laid out, which says nothing of the code.
   */
  result: "passed" | "failed" | "timed-out" | "over-limit" | "broken";
  /** The end of what it printed. Untrusted, and not yet masked. */
  output: string;
  /** A broken run may work later with nothing changed, as after a failed download. */
  transient?: boolean;
};

/** Runs the operator's test command with no network and no secrets. */
export interface Sandbox {
  /** `bubblewrap` or `a container`, for a sentence. */
  readonly name: string;
  /** The longest that one run may take. */
  readonly timeoutSeconds: number;
  /** The command can run single test files. Otherwise it runs the whole suite, whatever `files` are given. */
  readonly takesFiles: boolean;
  /** On a fresh copy of the commit with the edits applied, which is thrown away afterwards. Never rejects. */
  test(unpack: Unpack, edits: Laid[], files?: string[]): Promise<TestRun>;
}
