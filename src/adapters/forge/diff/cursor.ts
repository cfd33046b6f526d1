import { UsageError } from "../../../domain/errors.ts";

/** A position in the lines of a diff. Its faults name the line. */
export class Cursor {
  readonly #lines: readonly string[];
  readonly #place: string;
  #index = 0;

  constructor(lines: readonly string[], place: string) {
    this.#lines = lines;
    this.#place = place;
  }

  get done(): boolean {
    return this.#index >= this.#lines.length;
  }

  /** Counted from 1. */
  get lineNumber(): number {
    return this.#index + 1;
  }

  peek(ahead = 0): string | undefined {
    return this.#lines[this.#index + ahead];
  }

  startsWith(prefix: string, ahead = 0): boolean {
    return this.peek(ahead)?.startsWith(prefix) ?? false;
  }

  take(): string {
    return this.#lines[this.#index++] ?? "";
  }

  skip(count = 1): void {
    this.#index += count;
  }

  /** How many empty lines come next. */
  blanksAhead(): number {
    let count = 0;
    while (this.peek(count) === "") count++;
    return count;
  }

  fault(problem: string, cure: string, lineNumber = this.lineNumber): UsageError {
    return new UsageError({ place: `${this.#place}:${lineNumber}`, problem, cure });
  }
}
