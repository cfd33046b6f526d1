/** One thing to fix, as plain text that a stranger may have written. With `side`, the line is of the old file. */
export type Problem = { text: string; path?: string; line?: number; side?: "old" };
