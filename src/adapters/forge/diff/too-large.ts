import type { Diff } from "../../../domain/diff.ts";
import { UsageError } from "../../../domain/errors.ts";

/** Memory goes by lines more than by bytes. */
export const MAX_LINES = 1_000_000;

export class DiffTooLarge extends UsageError {
  /** `excess` finishes the sentence "the diff …". */
  constructor(place: string, excess: string) {
    const cure = "Split the change, or leave generated files out of it.";
    super({ place, problem: `the diff ${excess}`, cure });
  }
}

export function refuseManyLines(count: number, place: string): void {
  if (count > MAX_LINES)
    throw new DiffTooLarge(place, `has more than ${MAX_LINES.toLocaleString("en")} lines`);
}

/** For a forge: a change that is too large is no fault of the caller's, and counts as unread. */
export function asUnread(error: unknown): Diff {
  if (error instanceof DiffTooLarge) return { files: [], truncated: error.problem };
  throw error;
}
