// `reeve status` has no store, so Reeve's comment ends with the conditions that only Reeve can know, as hidden
// data. They are read back only to be shown: no merge depends on them.
import { z } from "zod";
import { cureOf, KINDS, MOVES, PRIORITIES, type Unmet } from "../../domain/condition.ts";
import { inlineText } from "../../text/markdown-safe.ts";

const [START, END] = ["<!-- holds: ", " -->"];
/** With these, the comment stays within a forge's limit on its length. */
const MAX_HOLDS = 10;
const MAX_TEXT = 300;

const Published = z
  .array(
    z.object({
      state: z.enum(["wait", "block"]),
      source: z.string(),
      why: z.string(),
      cure: z.string(),
      move: z.enum(MOVES),
      priority: z.enum(PRIORITIES),
      kind: z.enum(KINDS),
      order: z.enum(["first", "last"]).optional(),
      isOnForge: z.literal("partly").optional(),
      isImplied: z.boolean().optional(),
    }),
  )
  .max(MAX_HOLDS);

/** Other bots read a comment's source, so hidden text is escaped as visible text is. */
export function publish(holds: Unmet[]): string {
  const published: z.infer<typeof Published> = holds.slice(0, MAX_HOLDS).map((hold) => {
    const { state, move, priority, kind, order, isImplied } = hold;
    const [source = "", why = "", cure = ""] = [hold.source, hold.why, cureOf(hold)].map((text) =>
      inlineText(text, MAX_TEXT),
    );
    const isOnForge = hold.isOnForge ? "partly" : undefined;
    return { state, source, why, cure, move, priority, kind, order, isOnForge, isImplied };
  });
  return START + JSON.stringify(published).replaceAll("<", "\\u003c").replaceAll(">", "\\u003e") + END;
}

/** Undefined for a comment that has none, or whose data was damaged. Its texts are Markdown. */
export function readPublished(body: string): z.infer<typeof Published> | undefined {
  const last = body.trimEnd().split("\n").at(-1) ?? "";
  if (!last.startsWith(START)) return undefined;
  try {
    return Published.parse(JSON.parse(last.slice(START.length, -END.length)));
  } catch {
    return undefined;
  }
}
