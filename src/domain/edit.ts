/** A text file's new content. Null deletes it. A file keeps its mode, and a new one is not executable. */
export type Edit = { path: string; text: string | null };
