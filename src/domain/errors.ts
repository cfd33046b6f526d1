import type { RefuseText } from "../text/decode.ts";

/** Something the user gave is wrong: a flag, a file or the policy. Hosts exit with 2. */
export class UsageError extends Error {
  readonly place: string;
  readonly problem: string;
  readonly cure: string;

  constructor({ place, problem, cure }: { place: string; problem: string; cure: string }) {
    super(`${place}: ${problem}. ${cure}`);
    this.name = "UsageError";
    this.place = place;
    this.problem = problem;
    this.cure = cure;
  }
}

export function refuserFor(file: string, usualCure: string): RefuseText {
  return (problem, line, cure = usualCure) => {
    throw new UsageError({ place: line === undefined ? file : `${file}:${line}`, problem, cure });
  };
}

type ServiceFault = {
  /** What failed and, where known, the cure. Never holds a credential. */
  message: string;
  /** Whether the same call may succeed later with nothing changed. */
  transient: boolean;
  retryAfterMs?: number;
  cause?: unknown;
};

/** The forge or the store failed. Hosts exit with 3. */
export class ServiceError extends Error {
  readonly transient: boolean;
  readonly retryAfterMs: number | undefined;

  constructor({ message, transient, retryAfterMs, cause }: ServiceFault) {
    super(message, { cause });
    this.name = "ServiceError";
    this.transient = transient;
    this.retryAfterMs = retryAfterMs;
  }
}

export function messageOf(error: unknown): string {
  // Node gives one with no message when every address of a host refuses the connection.
  if (error instanceof AggregateError && !error.message) return error.errors.map(messageOf).join(", ");
  return error instanceof Error ? error.message : String(error);
}

/** A rate limit holds for every item, and more requests would only prolong it. */
export function isRateLimit(error: unknown): boolean {
  return error instanceof ServiceError && error.retryAfterMs !== undefined;
}
