import { UsageError } from "../../domain/errors.ts";

export class DiffTooLarge extends UsageError {
  /** `excess` finishes the sentence "the diff …". */
  constructor(place: string, excess: string) {
    const cure = "Split the change, or leave generated files out of it.";
    super({ place, problem: `the diff ${excess}`, cure });
  }
}
