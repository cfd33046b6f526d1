import { randomUUID } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { messageOf, ServiceError } from "../../domain/errors.ts";
import { inScratchFolder } from "../../domain/scratch-folder.ts";
import { layEdits } from "./lay-edits.ts";
import type { Sandbox, TestRun } from "./port.ts";
import { type Command, type Ended, runBounded } from "./run.ts";

/** A way to run a program in isolation. */
export type Enclosure = {
  name: string;
  /** The command that a program's words are added to. It may keep files in `scratch`, beside the copy. */
  around(folders: { copy: string; scratch: string }): Promise<Command>;
  /** The limit that the end of a run's output says was met. */
  limitIn?(output: string): string | undefined;
};

/** In the test command, it stands for the test files to run. With none, for nothing. */
const FILES = "{files}";

/** A container's or the shell's own codes for what could not be started, and that of a process killed for memory. */
const NO_VERDICT = [125, 126, 127, 137];

/** A sandbox that fails to start also exits with 1. Only this script's last line tells that the tests ran. */
const SCRIPT =
  'run=$1 last=$2; shift 2; sh -c "$run" sh "$@" 2>&1; code=$?; printf "\\n%s\\n" "$last"; exit $code';

export function sandboxOf(enclosure: Enclosure, testCommand: string, timeoutSeconds: number): Sandbox {
  // The names are a stranger's, so they go as arguments, and none starts like an option.
  const run = testCommand.replaceAll(FILES, '"$@"');
  return {
    name: enclosure.name,
    timeoutSeconds,
    takesFiles: testCommand.includes(FILES),
    test: (unpack, edits, files = []) =>
      inScratchFolder("tests", async (scratch) => {
        const copy = join(scratch, "checkout");
        await mkdir(copy);
        await unpack(copy);
        await layEdits(copy, edits);
        const command = await enclosure.around({ copy, scratch });
        const lastLine = randomUUID();
        const args = [
          ...command.args,
          "sh",
          "-c",
          SCRIPT,
          "sh",
          run,
          lastLine,
          ...files.map((path) => `./${path}`),
        ];
        const ended = await runBounded({ ...command, args }, scratch, timeoutSeconds);
        return resultOf({ ...ended, limit: ended.limit ?? enclosure.limitIn?.(ended.output) }, lastLine);
      }).catch((error: unknown) => ({
        result: "broken",
        output: messageOf(error),
        transient: error instanceof ServiceError && error.transient,
      })),
  };
}

function resultOf({ code, isTimedOut, limit, output: printed }: Ended, lastLine: string): TestRun {
  const output = printed.replace(`\n${lastLine}`, "").trim();
  if (limit) return { result: "over-limit", output: `${output}\nStopped at the limit of ${limit}.`.trim() };
  if (isTimedOut) return { result: "timed-out", output };
  if (code === null || NO_VERDICT.includes(code) || !printed.includes(lastLine)) {
    return { result: "broken", output: output || `it ended with ${code ?? "a signal"} and printed nothing` };
  }
  return { result: code === 0 ? "passed" : "failed", output };
}
