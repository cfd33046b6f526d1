/** One thing to fix, as plain text that a stranger may have written. */
export type Problem = { text: string; path?: string; line?: number };
