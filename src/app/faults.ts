import { StaleWrite } from "../adapters/store/port.ts";
import { messageOf, ServiceError, UsageError } from "../domain/errors.ts";
import { EXIT, type ExitCode, type Host } from "./host.ts";
import { maskFor, progress } from "./output.ts";

/** One message for any error, with no stack trace unless REEVE_DEBUG asks for it. */
export async function describeFault(host: Host, error: unknown): Promise<string> {
  const isExpected = [UsageError, ServiceError, StaleWrite].some((kind) => error instanceof kind);
  const unexpected = `unexpected fault: ${messageOf(error)}. Set REEVE_DEBUG=1 to see where it arose.`;
  const stack = host.env.REEVE_DEBUG && error instanceof Error ? error.stack : undefined;
  return maskFor(host)(stack ?? (isExpected ? messageOf(error) : unexpected));
}

export async function reportFault(host: Host, error: unknown): Promise<ExitCode> {
  progress(host, `reeve: ${await describeFault(host, error)}`);
  return exitCodeFor(error);
}

export function exitCodeFor(error: unknown): ExitCode {
  return error instanceof UsageError ? EXIT.usage : EXIT.unfinished;
}
