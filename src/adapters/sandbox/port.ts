import type { Edit } from "../../domain/edit.ts";

/** Fills an empty folder with a commit: every file, with its mode, and no `.git`. */
export type Unpack = (folder: string) => Promise<void>;

export type TestRun = {
  /** `broken`: the sandbox did not start or the files could not be laid out, which says nothing of the code. */
  result: "passed" | "failed" | "timed-out" | "broken";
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
  /** On a fresh copy of the commit with the edits applied, which is thrown away afterwards. Never rejects. */
  test(unpack: Unpack, edits: Edit[]): Promise<TestRun>;
}
