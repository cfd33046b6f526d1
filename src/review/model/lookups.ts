// How much a reader may look up. Each round of tools sends the whole prompt again.
import type { Toolbox } from "../../adapters/model/port.ts";
import { visibleCode } from "../../text/prompt-text.ts";
import type { Part } from "./reading/parts.ts";

export const MOST_LOOKUPS = { steps: 4, bytes: 48_000 };
const LEAST_BYTES = 12_000;

/** The second opinion is shown what the first reader found. */
export const SECOND_LOOK = { steps: 3, bytes: 16_000 };

export function lookupLimits({ text }: Part): typeof MOST_LOOKUPS {
  return { ...MOST_LOOKUPS, bytes: Math.min(MOST_LOOKUPS.bytes, LEAST_BYTES + Math.ceil(text.length / 2)) };
}

/** The same tools, which keep each call in `lookups`, with as much of its result as was shown. */
export function noting(box: Toolbox, lookups: string[]): Toolbox {
  return {
    ...box,
    async run(call) {
      const result = await box.run(call);
      const at = lookups.push("") - 1;
      return (room) => {
        const shown = result(room);
        lookups[at] = `${visibleCode(`${call.name} ${call.input}`)}:\n${shown}`;
        return shown;
      };
    },
  };
}
