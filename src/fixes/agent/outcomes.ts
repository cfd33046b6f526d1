import type { TestRun } from "../../adapters/sandbox/port.ts";
import type { ModelFailure } from "../../domain/review.ts";
import { endOfOutput } from "../../proof/output.ts";
import type { Mask } from "../../text/secrets.ts";
import { forTerminal } from "../../text/terminal.ts";
import { clip } from "../../text/words.ts";
import type { Outcome } from "./task.ts";

const MAX = { prose: 2_000, line: 600, cause: 300 };

export async function plainText(text: string, mask: Mask, length = MAX.prose): Promise<string> {
  return clip((await mask(forTerminal(text))).trim(), length);
}

export async function plainLine(text: string, mask: Mask, length = MAX.line): Promise<string> {
  return clip((await plainText(text, mask)).replace(/\s+/g, " "), length);
}

export const failed = (failure: ModelFailure): Outcome => ({ result: "failed", failure });

export async function gaveUp(why: string, tried: string[], mask: Mask): Promise<Outcome> {
  return {
    result: "gave-up",
    why: (await plainText(why, mask)) || "The agent gave no reason.",
    tried: await Promise.all(tried.map((one) => plainLine(one, mask))),
  };
}

/** For a run that says nothing of any patch. */
export async function sandboxFailed(
  { result, output, transient = false }: TestRun,
  mask: Mask,
): Promise<Outcome> {
  if (result === "timed-out") {
    const message =
      "The tests run out of time before any edit. Raise REEVE_TEST_TIMEOUT, or run fewer of them.";
    return failed({ kind: "timeout", message, transient: false });
  }
  if (result === "over-limit") {
    const message = `The tests do not fit into the sandbox before any edit. ${output.split("\n").at(-1)}`;
    return failed({ kind: "unavailable", message, transient: false });
  }
  const said = await plainLine(await endOfOutput(output, MAX.cause, mask), mask);
  const cure = transient ? "" : " Check REEVE_SANDBOX, REEVE_SANDBOX_PATHS and REEVE_TEST_COMMAND.";
  const message = `The sandbox could not run the tests.${cure}`;
  return {
    result: "failed",
    failure: { kind: "unavailable", message, transient },
    detail: `The sandbox said: ${said}`,
  };
}
