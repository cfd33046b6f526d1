import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { z } from "zod";
import { decodeText } from "../src/text/decode.ts";

type Identified = { id: string | number };

/** A third of the rows, chosen by id alone, so that the split is the same for everyone. */
function isHeldOut({ id }: Identified): boolean {
  const digest = createHash("sha256").update(String(id)).digest("hex");
  return Number.parseInt(digest.slice(0, 8), 16) % 3 === 0;
}

/** Loads a JSONL corpus. Errors give a line number and never a row's text, which may be held out. */
export function loadCorpus<Row extends Identified>(
  path: string,
  schema: z.ZodType<Row>,
): { development: Row[]; heldOut: Row[] } {
  const lines = decodeText(readFileSync(path)).split("\n");
  const rows = lines.flatMap((line, index) => {
    if (line.trim() === "") return [];
    try {
      return [schema.parse(JSON.parse(line))];
    } catch {
      throw new Error(`${path}:${index + 1}: not a row of this corpus`);
    }
  });
  return { development: rows.filter((row) => !isHeldOut(row)), heldOut: rows.filter(isHeldOut) };
}
