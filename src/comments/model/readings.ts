import { z } from "zod";

/** What the model made of one statement. It is empty if that neither objects nor withdraws. */
export const ModelReading = z.object({
  /** A `change` to the code is asked for, or the merge is to `wait` whatever the code. */
  objection: z.object({ kind: z.enum(["change", "wait"]), summary: z.string() }).optional(),
  /** The keys of its writer's earlier objections that it takes back. */
  withdraws: z.array(z.string()).optional(),
});
export type ModelReading = z.infer<typeof ModelReading>;

/** By the key of each statement. */
export type ModelReadings = Readonly<Record<string, ModelReading>>;
