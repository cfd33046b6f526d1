export type Output = { write(text: string): unknown; isTTY?: boolean };

/** Everything that a command takes from the process. */
export type Host = {
  env: Record<string, string | undefined>;
  cwd: string;
  stdin(): AsyncIterable<Uint8Array> & { isTTY?: boolean };
  stdout: Output;
  stderr: Output;
  now(): Date;
  /** Ends early, without rejecting, when the signal aborts. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
  /** Aborts when the user asks a long-running command to stop. */
  stopSignal(): AbortSignal;
};

export const EXIT = { clear: 0, blocked: 1, usage: 2, unfinished: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];
