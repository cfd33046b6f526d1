import { fenced } from "../text/prompt-text.ts";
import type { Mask } from "../text/secrets.ts";
import { forTerminal } from "../text/terminal.ts";

const MAX_OUTPUT = { shown: 8_000, kept: 2_000 };

/** The end of a program's output. Masked before it is cut: a piece of a key is not recognised as one. */
export async function endOfOutput(output: string, length: number, mask: Mask): Promise<string> {
  const masked = await mask(forTerminal(output));
  return masked
    .slice(-length)
    .replace(/^[\uDC00-\uDFFF]/, "")
    .trim();
}

/** For a model. */
export const shownOutput = async (output: string, mask: Mask) =>
  fenced("test-output", await endOfOutput(output, MAX_OUTPUT.shown, mask));

/** For a record. */
export const keptOutput = (output: string, mask: Mask) => endOfOutput(output, MAX_OUTPUT.kept, mask);
